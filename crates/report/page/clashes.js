// Why no tree fits two collections: the search of `dtdsim explain`, made here for the pair that is open.
//
// A state is a point in each automaton, and is alive if the two can finish it alike. From a dead state,
// each shared move leads to another dead one. The dead ends of that graph are where the two part for
// good. Mending them uncovers the next cause, until the start is alive.

/** Every state that the two reach together, the start first, each with its shared moves. */
function sharedStates([a, b]) {
  const states = new Map();
  const stateAt = (inA, inB) => {
    const key = inA * b.points.length + inB;
    const points = [a.points[inA], b.points[inB]];
    if (!states.has(key)) states.set(key, { points, moves: [], dependants: [], isAlive: false });
    return states.get(key);
  };
  stateAt(0, 0);
  for (const state of states.values()) {
    for (const ours of state.points[0].moves) {
      for (const theirs of state.points[1].moves.filter(({ label }) => label === ours.label)) {
        const [inside, after] = [stateAt(ours.inside, theirs.inside), stateAt(ours.after, theirs.after)];
        state.moves.push({ label: ours.label, inside, after });
        inside.dependants.push(state);
        after.dependants.push(state);
      }
    }
  }
  return [...states.values()];
}

/** Makes `states` alive, and all that can then be finished. */
function revive(states) {
  const canFinish = ({ moves }) => moves.some(({ inside, after }) => inside.isAlive && after.isAlive);
  const revived = new Set(states);
  for (const state of revived) {
    state.isAlive = true;
    state.dependants
      .filter((other) => !other.isAlive && canFinish(other))
      .forEach((other) => revived.add(other));
  }
}

/** The dead states that the start rests on, each with where it lies and the states that block its moves. */
function blockages(start) {
  const nodes = new Map();
  const nodeOf = (state, parent, previous) => {
    if (!nodes.has(state)) nodes.set(state, { state, parent, previous, blockers: [], blocked: [] });
    return nodes.get(state);
  };
  nodeOf(start, NONE, NONE);
  for (const node of nodes.values()) {
    for (const { label, inside, after } of node.state.moves) {
      const blocker = after.isAlive ? nodeOf(inside, label, NONE) : nodeOf(after, node.parent, label);
      node.blockers.push(blocker);
      blocker.blocked.push(node);
    }
  }
  return [...nodes.values()];
}

function reachable(first, edges) {
  const found = new Set([first]);
  for (const node of found) node[edges].forEach((next) => found.add(next));
  return found;
}

/** The sets of nodes that lead to one another and to nothing else. */
function deadEnds(nodes) {
  const ends = [];
  const unsettled = new Set(nodes.toReversed());
  for (const node of unsettled) {
    const [below, above] = [reachable(node, "blockers"), reachable(node, "blocked")];
    if ([...below].every((other) => above.has(other))) ends.push(nodes.filter((other) => below.has(other)));
    // What leads here is in this dead end, or in none.
    above.forEach((other) => unsettled.delete(other));
  }
  return ends.reverse();
}

/** What each side may have next at a node: its own options first, and the likeliest of those first. */
function clashAt({ state, parent, previous }, sides) {
  const labels = state.points.map(
    ({ canEnd, moves }) => new Set([...(canEnd ? [NONE] : []), ...moves.map(({ label }) => label)]),
  );
  let unshared = 0;
  const options = sides.map((side, index) => {
    const events = side.options(parent, previous);
    const eventOf = (next) => events.find((event) => event.next === next) ?? { next, count: 1 };
    const own = [...labels[index]].map((next) => ({
      ...eventOf(next),
      isShared: labels[1 - index].has(next),
    }));
    unshared +=
      sum(own.map(({ count, isShared }) => (isShared ? 0 : count))) / sum(own.map(({ count }) => count));
    return own.sort((a, b) => a.isShared - b.isShared || b.count - a.count);
  });
  return { parent, previous, options, unshared };
}

/** Every clash of two collections, the simplest causes first. There are none unless their cosine is 0. */
function clashes(sides) {
  const states = sharedStates(sides);
  revive(states.filter(({ points }) => points.every(({ canEnd }) => canEnd)));
  const causes = [];
  while (!states[0].isAlive) {
    const ends = deadEnds(blockages(states[0]));
    const starkest = (end) =>
      end.map((node) => clashAt(node, sides)).sort((a, b) => b.unshared - a.unshared)[0];
    causes.unshift(ends.map(starkest));
    revive(ends.flat().map(({ state }) => state));
  }
  causes.sort((a, b) => a.length - b.length);
  // Several points of a schema may read alike.
  const byPlace = new Map(causes.flat().map((clash) => [`${clash.parent} ${clash.previous}`, clash]));
  return [...byPlace.values()];
}
