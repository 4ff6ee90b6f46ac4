//! Random documents, and random edits of them.

use proptest::prelude::*;
use proptest::sample::{Index, select};

/// A document as a flat list, in which any edit leaves something that can be written as XML.
pub type Tokens = Vec<Token>;

#[derive(Clone, Debug)]
pub enum Token {
    Open(&'static str, Vec<(&'static str, &'static str)>),
    Close,
    Raw(&'static str),
}

fn token() -> impl Strategy<Value = Token> {
    let names = select(&["a", "a", "b", "c", "m:a", "p:b"][..]);
    let attributes = select(
        &[
            ("id", "1"),
            ("id", "2"),
            ("xml:id", "1"),
            ("n", "one two"),
            ("n", "&lt;&#10;&quot;"),
            ("m:n", "1"),
            ("xml:space", "preserve"),
            ("xml:space", "default"),
            ("xmlns", "urn:one"),
            ("xmlns", "urn:two"),
            ("xmlns", ""),
            ("xmlns:m", "urn:three"),
        ][..],
    );
    let texts = select(
        &[
            " ",
            " ",
            "\n  ",
            "\n  ",
            "\n",
            "cat",
            "the dog ",
            "é, &amp; ]]&gt;&#13;",
            "a long run of words that is heavy enough to be an anchor",
            " and more of them, much alike",
            "<!--note-->",
            "<!-- a longer note -->",
            "<?go far?>",
            "<?stop?>",
        ][..],
    );
    let open = (names, prop::collection::vec(attributes, 0..3))
        .prop_map(|(name, attributes)| Token::Open(name, attributes));
    prop_oneof![3 => open, 3 => Just(Token::Close), 3 => texts.prop_map(Token::Raw)]
}

/// Two documents, of which the second is the first with a few tokens added, dropped, changed or moved.
pub fn related(size: usize) -> impl Strategy<Value = [String; 2]> {
    let edit = (0..4, any::<Index>(), any::<Index>(), token());
    (prop::collection::vec(token(), 1..size), prop::collection::vec(edit, 0..5)).prop_map(|(a, edits)| {
        let mut b = a.clone();
        for (kind, from, to, token) in edits {
            let at = from.index(b.len());
            match kind {
                0 => b.insert(at, token),
                1 if b.len() > 1 => drop(b.remove(at)),
                2 => b[at] = token,
                _ => {
                    let rest = &mut b[at..];
                    rest.rotate_left(to.index(rest.len()));
                }
            }
        }
        [a, b].map(|tokens| written(&tokens))
    })
}

/// Two documents that have nothing to do with each other.
pub fn unrelated(size: usize) -> impl Strategy<Value = [String; 2]> {
    prop::array::uniform2(prop::collection::vec(token(), 0..size).prop_map(|tokens| written(&tokens)))
}

/// The first tag is the root's, and comments and instructions before it or at the very end stand outside.
fn written(tokens: &Tokens) -> String {
    let is_remark = |token: &Token| matches!(token, Token::Raw(text) if text.starts_with('<'));
    let root = tokens.iter().position(|token| matches!(token, Token::Open(..))).unwrap_or(tokens.len());
    let end = tokens.iter().rposition(|token| !is_remark(token)).map_or(0, |last| last + 1).max(root);
    let outside = |tokens: &[Token]| {
        String::from_iter(
            tokens
                .iter()
                .filter(|token| is_remark(token))
                .map(|token| if let Token::Raw(text) = token { text } else { "" }),
        )
    };
    let (mut text, mut open) = (outside(&tokens[..root]), Vec::new());
    let plain_root = [Token::Open("a", Vec::new())];
    for token in if root < end { &tokens[root..end] } else { &plain_root } {
        match token {
            Token::Open(name, attributes) => {
                let declarations = [("xmlns:m", "urn:one"), ("xmlns:p", "urn:two")];
                let mut attributes = attributes.clone();
                attributes.extend(declarations.iter().filter(|_| open.is_empty()));
                let is_first = |&(at, (name, _)): &(usize, &(&str, &str))| {
                    !attributes[..at].iter().any(|earlier| earlier.0 == *name)
                };
                text += &format!("<{name}");
                text.extend(
                    attributes
                        .iter()
                        .enumerate()
                        .filter(is_first)
                        .map(|(_, (name, value))| format!(" {name}=\"{value}\"")),
                );
                text.push('>');
                open.push(name);
            }
            Token::Close if open.len() > 1 => text += &format!("</{}>", open.pop().unwrap()),
            Token::Close => {}
            Token::Raw(raw) => text += raw,
        }
    }
    text.extend(open.iter().rev().map(|name| format!("</{name}>")));
    text + &outside(&tokens[end..])
}
