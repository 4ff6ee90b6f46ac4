//! Encodings, by the labels that documents give them.

use encoding_rs::Encoding;
use oem_cp::code_table::DECODING_TABLE_CP_MAP;
use oem_cp::code_table_type::TableType;

/// Labels that iconv knows, and so xmllint, and the web does not; in lower case and without punctuation.
const ALIASES: [(&str, &[&str]); 13] = [
    ("shift_jis", &["cp932", "ibm932", "shiftjis", "sjisopen", "sjiswin", "mskanji", "windows31j"]),
    ("euc-jp", &["eucjp", "ujis", "eucjpms"]),
    ("euc-kr", &["euckr", "cp949", "uhc", "ms949"]),
    ("gbk", &["cp936", "ms936", "windows936", "euccn"]),
    ("big5", &["cp950", "bigfive", "big5hkscs"]),
    ("iso-2022-jp", &["iso2022jp"]),
    ("macintosh", &["macroman"]),
    ("x-mac-cyrillic", &["maccyrillic"]),
    ("iso-8859-13", &["latin7", "l7"]),
    ("iso-8859-14", &["latin8", "l8"]),
    ("iso-8859-15", &["latin9", "latin0"]),
    ("iso-8859-16", &["latin10", "l10", "iso885916"]),
    ("windows-874", &["cp874", "tis620"]),
];

/// To the web these mean windows-1252, which would let through bytes that the document has ruled out.
const ASCII_LABELS: [&str; 6] = ["usascii", "ascii", "us", "ansix341968", "iso646us", "csascii"];

/// An encoding that can be read.
#[derive(Clone, Copy, Debug)]
pub enum Charset {
    Web(&'static Encoding),
    Ascii,
    /// A DOS code page, such as IBM850.
    Oem(&'static TableType),
}

impl Charset {
    pub fn for_label(label: &str) -> Option<Self> {
        let bare = label.to_ascii_lowercase().replace(['-', '_', '.', ' '], "");
        if ASCII_LABELS.contains(&bare.as_str()) {
            return Some(Self::Ascii);
        }
        let code_page =
            ["cp", "ibm", "windows"].iter().find_map(|maker| bare.strip_prefix(maker)?.parse().ok());
        let alias =
            ALIASES.iter().find(|(_, aliases)| aliases.contains(&bare.as_str())).map(|(name, _)| *name);
        let numbered = code_page.map(|number: u16| format!("cp{number}"));
        let mut spellings = [Some(label), alias, Some(&bare), numbered.as_deref()].into_iter().flatten();
        match spellings.find_map(|spelling| Encoding::for_label_no_replacement(spelling.as_bytes())) {
            Some(encoding) => Some(Self::Web(encoding)),
            None => DECODING_TABLE_CP_MAP.get(&code_page?).map(Self::Oem),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Web(encoding) => encoding.name(),
            Self::Ascii => "US-ASCII",
            Self::Oem(_) => "in its code page",
        }
    }
}
