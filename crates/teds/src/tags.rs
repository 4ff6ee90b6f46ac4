//! What libxml2 2.14 knows of each HTML element.

use std::sync::LazyLock;

use html5gum::State;
use rustc_hash::FxHashMap;

/// Start tags, and the open elements that they end. It applies to the innermost one, again and again.
const ENDINGS: &[(&str, &str)] = &[
    ("td th", "a b font i p span td th u"),
    ("tr", "caption col colgroup p td th tr"),
    ("thead", "caption col colgroup"),
    ("tbody", "caption col colgroup p tbody td tfoot th thead tr"),
    ("tfoot", "caption col colgroup p tbody td th thead tr"),
    ("col", "caption col p"),
    ("colgroup", "caption col colgroup p"),
    ("table fieldset", "a h1 h2 h3 h4 h5 h6 head listing p pre xmp"),
    ("fieldset", "legend"),
    ("p", "b big h1 h2 h3 h4 h5 h6 head i p s small strike tt u"),
    ("center", "b font head i p"),
    ("li", "address dl h1 h2 h3 h4 h5 h6 head li listing p pre xmp"),
    ("dd dl dt form ul", "address dir head listing menu p pre xmp"),
    ("dd dl", "dt"),
    ("dt", "dd"),
    ("form", "dl form h1 h2 h3 h4 h5 h6 hr ol ul"),
    ("address menu pre", "head p ul"),
    ("blockquote dir div h1 h2 h3 h4 h5 h6 hr listing ol xmp", "head p"),
    ("caption head title", "p"),
    ("body frameset", "head link p style title"),
    ("a", "a head"),
    ("optgroup option", "option"),
    ("noscript", "script"),
    ("abbr acronym b bdo big br cite code dfn em font i iframe img kbd map q s samp small span", "head"),
    ("strike strong sub sup tt u var", "head"),
];

/// From the lowest rank to the highest. All other elements rank lower still.
const RANKS: &[&str] = &["div", "td th", "tr", "thead tbody tfoot", "table", "head body", "html"];
const VOID: &str = "area base basefont br col frame hr img input isindex link meta param";
const METADATA: &str = "base link meta script style title";
const FRAMES: &str = "frame frameset noframes";
const TEXT_ONLY: &[(&str, State)] = &[
    ("iframe noembed noframes style xmp", State::RawText),
    ("textarea title", State::RcData),
    ("script", State::ScriptData),
    ("plaintext", State::PlainText),
];

/// The number of an element's name. Those that libxml2 knows come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tag(pub u32);

impl Tag {
    pub const HTML: Self = Self(0);
    pub const HEAD: Self = Self(1);
    pub const BODY: Self = Self(2);
    pub const TABLE: Self = Self(3);
    pub const TD: Self = Self(4);
    pub const P: Self = Self(5);
    /// What table recognisers write for an unknown character.
    pub const UNK: Self = Self(6);
    const NAMED: &str = "html head body table td p unk";
    /// No known tag reaches this number, so that a set of them fits a `u128`.
    pub const FIRST_UNKNOWN: u32 = u128::BITS;

    pub fn known(name: &[u8]) -> Option<Self> {
        KNOWN.tags.get(name).copied()
    }

    pub fn rules(self) -> Rules {
        KNOWN.rules.get(self.0 as usize).copied().unwrap_or_default()
    }
}

/// How an element is parsed.
#[derive(Clone, Copy, Default)]
pub struct Rules {
    /// The tags that its start tag ends, as a set of bits.
    ended: u128,
    /// Its end tag has no effect from within an element of a higher rank.
    pub rank: usize,
    pub is_void: bool,
    /// Whether it implies a `head` around it.
    pub is_metadata: bool,
    /// Whether it stands outside the `body`.
    pub is_frame: bool,
    /// How its content is tokenized, if that is text alone.
    pub text_state: Option<State>,
}

impl Rules {
    pub fn ends(&self, open: Tag) -> bool {
        self.ended.checked_shr(open.0).is_some_and(|bits| bits & 1 == 1)
    }
}

#[derive(Default)]
struct Known {
    tags: FxHashMap<&'static [u8], Tag>,
    rules: Vec<Rules>,
}

static KNOWN: LazyLock<Known> = LazyLock::new(|| {
    let mut known = Known::default();
    known.amend(Tag::NAMED, |_| {});
    for (starting, open) in ENDINGS {
        let ended = open.split(' ').fold(0, |set, name| set | 1 << known.enter(name).0);
        known.amend(starting, |rules| rules.ended |= ended);
    }
    for (rank, names) in (1..).zip(RANKS) {
        known.amend(names, |rules| rules.rank = rank);
    }
    for &(names, state) in TEXT_ONLY {
        known.amend(names, |rules| rules.text_state = Some(state));
    }
    known.amend(VOID, |rules| rules.is_void = true);
    known.amend(METADATA, |rules| rules.is_metadata = true);
    known.amend(FRAMES, |rules| rules.is_frame = true);
    known
});

impl Known {
    fn enter(&mut self, name: &'static str) -> Tag {
        *self.tags.entry(name.as_bytes()).or_insert_with(|| {
            self.rules.push(Rules::default());
            Tag(self.rules.len() as u32 - 1)
        })
    }

    fn amend(&mut self, names: &'static str, change: impl Fn(&mut Rules)) {
        for name in names.split(' ') {
            let tag = self.enter(name);
            change(&mut self.rules[tag.0 as usize]);
        }
    }
}
