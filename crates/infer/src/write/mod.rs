//! A model as text, in each schema language.

mod compact;
mod dtd;
mod markup;
mod naming;
mod relaxng;
mod xsd;

pub use compact::compact;
pub use dtd::{dtd, entity_declaration};
pub use markup::{address, comment};
pub use naming::Taken;
pub use relaxng::relaxng;
pub use xsd::{main_namespace, xsd};

/// The width to which lines are filled.
const WIDTH: usize = 100;
/// Stands for a space at which a line may be broken. No XML text can hold this character.
const BREAK: &str = "\0";

/// `text`, broken where it is too wide. Its first line starts with `indent`, and the others further in.
fn filled(text: &str, indent: &str) -> String {
    let (mut lines, mut line) = (String::new(), indent.to_owned());
    for (number, word) in text.split(BREAK).enumerate() {
        if number > 0 && line.chars().count() + 1 + word.chars().count() > WIDTH {
            lines += &std::mem::replace(&mut line, format!("\n{indent}  "));
        } else if number > 0 {
            line.push(' ');
        }
        line += word;
    }
    lines + &line
}
