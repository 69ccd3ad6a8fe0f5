//! Classifies the names of vertices, to tell them from titles, footers and annotations.

/// The form of a name. A line whose names have a form that no other has is probably not an edge.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum NameShape<'a> {
    Number,
    /// A prefix and a number, such as `v12`.
    Indexed(&'a str),
    /// One or two letters.
    Short,
    Word,
}

pub fn classify_name(name: &str) -> NameShape<'_> {
    match name.trim_end_matches(|character: char| character.is_ascii_digit()) {
        "" => NameShape::Number,
        prefix if prefix.len() < name.len() => NameShape::Indexed(prefix),
        _ if name.chars().count() <= 2 && name.chars().all(char::is_alphabetic) => NameShape::Short,
        _ => NameShape::Word,
    }
}
