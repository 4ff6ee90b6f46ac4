//! Phrases that messages share.

/// `count` with its noun, such as "1 file" or "3 files".
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// "a, b or c", or "nothing" if there is no choice.
pub fn one_of(choices: &[String]) -> String {
    match choices {
        [] => "nothing".into(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    }
}

/// The end of a message about an `unknown` name, which gives the likeliest of the `known` ones.
pub fn nearest_hint<'k>(unknown: &str, known: impl Iterator<Item = &'k str>) -> String {
    let unknown = unknown.to_lowercase();
    let nearest = known.min_by_key(|name| strsim::damerau_levenshtein(&unknown, &name.to_lowercase()));
    nearest.map(|name| format!("; the nearest is {name}")).unwrap_or_default()
}
