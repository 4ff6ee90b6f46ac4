//! Made-up grammars, and documents drawn from them.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

/// A content model that names each child once.
enum Particle {
    Child(usize),
    Sequence(Vec<Particle>),
    Choice(Vec<Particle>),
    Repeat(char, Box<Particle>),
}

enum Content {
    Empty,
    Text(&'static [&'static str]),
    Mixed(Vec<usize>),
    Children(Particle),
}

struct Declaration {
    name: String,
    /// Each with whether it is required, and its values.
    attributes: Vec<(&'static str, bool, &'static [&'static str])>,
    content: Content,
}

pub struct Grammar {
    elements: Vec<Declaration>,
    /// Whether its documents have all that XML allows and schemas find awkward.
    is_awkward: bool,
    random: Pcg64,
    ids: usize,
}

const PROSE: &[&str] = &["a line of free text", "and one more of those", "then a third to end on"];
const STATES: &[&str] = &["draft", "final", "withdrawn"];
const AWKWARD_VALUES: &[&[&str]] = &[
    PROSE,
    STATES,
    &["1", "-20", "007"],
    &["1", "2.50", "", "1e3"],
    &["true", "false"],
    &["2001-02-03", "2001-02", "1850", "2001-02-03T04:05:06Z"],
    &[" 12 ", "3"],
    &[" draft", "final"],
    &["12:30:00", "23:59:59+01:00"],
    &["https://example.org/a?b=c&amp;d#e", "http://example.org"],
    &["draft", "final", "", "in print", "a&quot;b'\\x{41}"],
    &["text/xml", "image/svg+xml"],
    &["i1"],
    &["i1", "i1 i1"],
];
/// Two of these are one name to a schema that knows namespaces, and some are keywords.
const AWKWARD_NAMES: &[&str] =
    &["root", "text", "p:a", "q:a", "r:a", "start", "a--b", "a", "r:b", "element", "root.text", "é"];
const AWKWARD_ATTRIBUTES: &[&str] = &["type", "n", "p:n", "r:n", "list", "xml:lang", "id", "xml:id"];

impl Grammar {
    /// One whose DTD can be told from its documents.
    pub fn plain(seed: u64) -> Self {
        Self::new(seed, false)
    }

    pub fn awkward(seed: u64) -> Self {
        Self::new(seed, true)
    }

    fn new(seed: u64, is_awkward: bool) -> Self {
        let mut grammar =
            Self { elements: Vec::new(), is_awkward, random: Pcg64::seed_from_u64(seed), ids: 0 };
        let count = if is_awkward { AWKWARD_NAMES.len() } else { 7 };
        grammar.elements = (0..count).map(|number| grammar.declaration(number, count)).collect();
        grammar
    }

    fn declaration(&mut self, number: usize, count: usize) -> Declaration {
        let random = &mut self.random;
        let mut children = Vec::from_iter(number + 1..count);
        children.shuffle(random);
        // A plain root has every element, so that all are reached often.
        children.truncate(if number == 0 && !self.is_awkward { count } else { random.random_range(1..5) });
        let pools = if self.is_awkward { AWKWARD_VALUES } else { &[PROSE, STATES] };
        let content = match random.random_range(0..6) {
            _ if number == 0 => Content::Children(particle(&children, random)),
            0 => Content::Empty,
            1 if !children.is_empty() => Content::Mixed(children),
            2 | 3 if !children.is_empty() => Content::Children(particle(&children, random)),
            _ => Content::Text(pools.choose(random).unwrap()),
        };
        let names = if self.is_awkward { AWKWARD_ATTRIBUTES } else { &["type", "note", "id"] };
        let mut attribute = |&name| {
            random.random_bool(0.3).then(|| (name, random.random_bool(0.5), *pools.choose(random).unwrap()))
        };
        let attributes = names.iter().filter_map(&mut attribute).collect();
        let name = if self.is_awkward { AWKWARD_NAMES[number].into() } else { format!("e{number}") };
        Declaration { name, attributes, content }
    }

    pub fn dtd(&self) -> String {
        let name = |&child: &usize| self.elements[child].name.clone();
        let mut text = String::new();
        for element in &self.elements {
            let content = match &element.content {
                Content::Empty => "EMPTY".into(),
                Content::Text(_) => "(#PCDATA)".into(),
                Content::Mixed(children) => {
                    format!("(#PCDATA|{})*", Vec::from_iter(children.iter().map(name)).join("|"))
                }
                Content::Children(particle) => format!("({})", self.spell(particle)),
            };
            text += &format!("<!ELEMENT {} {content}>\n", element.name);
            for &(attribute, is_required, values) in &element.attributes {
                let kind = match attribute {
                    "id" => "ID".into(),
                    _ if values == STATES => format!("({})", values.join("|")),
                    _ => "CDATA".into(),
                };
                let presence = if is_required { "#REQUIRED" } else { "#IMPLIED" };
                text += &format!("<!ATTLIST {} {attribute} {kind} {presence}>\n", element.name);
            }
        }
        text
    }

    fn spell(&self, particle: &Particle) -> String {
        let all =
            |parts: &[Particle], mark| Vec::from_iter(parts.iter().map(|part| self.spell(part))).join(mark);
        match particle {
            Particle::Child(child) => self.elements[*child].name.clone(),
            Particle::Sequence(parts) => format!("({})", all(parts, ",")),
            Particle::Choice(parts) => format!("({})", all(parts, "|")),
            Particle::Repeat(mark, part) => format!("({}){mark}", self.spell(part)),
        }
    }

    pub fn document(&mut self) -> String {
        self.ids = 0;
        let elements = std::mem::take(&mut self.elements);
        let text = self.element(&elements, 0, 0);
        self.elements = elements;
        text
    }

    fn is_slip(&mut self) -> bool {
        self.is_awkward && self.random.random_bool(0.02)
    }

    fn element(&mut self, elements: &[Declaration], number: usize, depth: usize) -> String {
        let Declaration { name, attributes, content } = &elements[number];
        let mut tag = name.clone();
        if self.is_awkward && depth == 0 {
            let default = ["", " xmlns='urn:p'"][attributes.len() % 2];
            tag += &format!("{default} xmlns:p='urn:p' xmlns:q='urn:p' xmlns:r='urn:r'");
        } else if self.is_slip() {
            tag += " xmlns=''";
        }
        for &(attribute, is_required, values) in attributes {
            let value = match attribute {
                _ if !is_required && self.random.random_bool(0.5) => continue,
                "id" if self.is_slip() => "i1".into(),
                "id" | "xml:id" => {
                    self.ids += 1;
                    format!("{}{}", if attribute == "id" { "i" } else { "x" }, self.ids)
                }
                "xml:lang" => "en".into(),
                _ => values.choose(&mut self.random).unwrap().to_string(),
            };
            tag += &format!(" {attribute}=\"{value}\"");
        }
        let (mut inside, mut children) = (String::new(), Vec::new());
        match content {
            Content::Empty => {}
            Content::Text(values) => inside += values.choose(&mut self.random).unwrap(),
            Content::Mixed(names) => {
                children.extend((0..2).map(|_| *names.choose(&mut self.random).unwrap()))
            }
            Content::Children(particle) => draw(particle, &mut self.random, &mut children),
        }
        if self.is_slip() {
            children.push(self.random.random_range(0..elements.len()));
            children.shuffle(&mut self.random);
        }
        for child in children.into_iter().filter(|_| depth < elements.len()) {
            inside += if matches!(content, Content::Mixed(_)) { "text" } else { "\n" };
            inside += &self.element(elements, child, depth + 1);
        }
        if self.is_slip() {
            inside +=
                [" ", "<!-- -->", "<?pi?>", "<![CDATA[]]>", "&#32;", "x"].choose(&mut self.random).unwrap();
        }
        format!("<{tag}>{inside}</{name}>")
    }
}

fn particle(children: &[usize], random: &mut Pcg64) -> Particle {
    let bare = match children {
        [only] => Particle::Child(*only),
        _ => {
            let (front, back) = children.split_at(random.random_range(1..children.len()));
            let parts = vec![particle(front, random), particle(back, random)];
            if random.random_bool(0.7) { Particle::Sequence(parts) } else { Particle::Choice(parts) }
        }
    };
    match ['?', '*', '+'].get(random.random_range(0..8)) {
        Some(&mark) => Particle::Repeat(mark, Box::new(bare)),
        None => bare,
    }
}

fn draw(particle: &Particle, random: &mut Pcg64, children: &mut Vec<usize>) {
    match particle {
        Particle::Child(child) => children.push(*child),
        Particle::Sequence(parts) => parts.iter().for_each(|part| draw(part, random, children)),
        Particle::Choice(parts) => draw(parts.choose(random).unwrap(), random, children),
        Particle::Repeat(mark, part) => {
            let times = random.random_range(usize::from(*mark == '+')..=1 + usize::from(*mark != '?'));
            (0..times).for_each(|_| draw(part, random, children));
        }
    }
}
