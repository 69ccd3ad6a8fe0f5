//! The library's one error type.

mod message;

use std::fmt;
use std::num::NonZeroU32;

pub use message::{Argument, ArgumentValue, Message, Parameter};

/// The result of a fallible operation.
///
/// ```
/// # use plugdp::*;
/// fn count_tours(side: usize) -> Result<BigUint> {
///     cycle(Board::new(side, side)).cover().count()
/// }
/// assert_eq!(count_tours(4), Ok(6_u8.into()));
/// ```
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The category of an [`Error`], which determines the exit code or Python exception.
///
/// ```
/// # use plugdp::*;
/// assert_eq!(cycle(Board::new(99, 99)).count().unwrap_err().kind(), ErrorKind::TooLarge);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The board or an option is not valid.
    Input,
    /// The problem exceeds the memory limit or a size limit.
    TooLarge,
    /// The run's cancel flag was set.
    Cancelled,
    /// A consistency check failed, the connection to a rank of the cluster was lost, or the GPU failed.
    Fault,
}

/// The cause of an error, where a caller could act on it.
///
/// ```
/// # use plugdp::*;
/// let error = cycle(Board::new(3, 3)).fixed().count().unwrap_err();
/// assert_eq!(error.cause(), Cause::InapplicableOption(Parameter::Fixed));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The option has no meaning for this family, query or input.
    InapplicableOption(Parameter),
    /// The value of the option is out of range, or contradicts another.
    InvalidValue(Parameter),
    /// The input has several interpretations. [`Error::arguments`] has the options that select one, if there are any.
    AmbiguousInput,
    /// The run does not fit in the memory limit.
    MemoryLimit {
        /// The limit.
        limit_bytes: u64,
        /// A lower bound or an estimate of what the run needs.
        required_bytes: u64,
    },
    /// Only [`Error::kind`] and the message describe it.
    Other,
}

/// A failure, displayed as its source position, a description and a hint.
///
/// ```
/// # use plugdp::*;
/// let error = Board::parse("..\n.x\n").unwrap_err();
/// assert!(error.to_string().starts_with("line 2, column 2: unknown cell"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    file: Option<String>,
    position: Option<(usize, usize)>,
    message: Message,
    cause: Cause,
    /// For a sweep that ran out of memory: the bit width of its stored values, so that a retry can use fewer.
    #[doc(hidden)]
    pub value_bits: u32,
}

/// A position in a text. Both coordinates start at 1, and `column` counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: NonZeroU32,
    pub column: u32,
}

impl Error {
    fn new(kind: ErrorKind, message: Message) -> Self {
        Self { kind, file: None, position: None, message, cause: Cause::Other, value_bits: 0 }
    }

    #[doc(hidden)]
    pub fn input(message: impl Into<Message>) -> Self {
        Self::new(ErrorKind::Input, message.into())
    }

    #[doc(hidden)]
    pub fn too_large(message: impl Into<Message>) -> Self {
        Self::new(ErrorKind::TooLarge, message.into())
    }

    #[doc(hidden)]
    pub fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "interrupted".into())
    }

    #[doc(hidden)]
    pub fn fault(message: impl Into<Message>) -> Self {
        Self::new(ErrorKind::Fault, message.into())
    }

    /// Appends `hint` as an alternative to the message's last hint.
    #[doc(hidden)]
    pub fn with_hint(self, hint: impl Into<Message>) -> Self {
        Self { message: self.message.append(", or ").append(hint), ..self }
    }

    /// This error, as one in the value of `option`.
    #[doc(hidden)]
    pub fn in_option(self, option: Parameter) -> Self {
        let message = Message::from(option).append(": ").append(self.message);
        Self { message, cause: Cause::InvalidValue(option), ..self }
    }

    #[doc(hidden)]
    pub fn with_cause(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    #[doc(hidden)]
    pub fn with_value_bits(self, number_bits: u32) -> Self {
        Self { value_bits: number_bits, ..self }
    }

    #[doc(hidden)]
    pub fn at(self, line: usize, column: usize) -> Self {
        Self { position: Some((line, column)), ..self }
    }

    #[doc(hidden)]
    pub fn at_position(self, position: Position) -> Self {
        self.at(position.line.get() as usize, position.column as usize)
    }

    /// Names the file whose text caused this error, unless one is already named.
    ///
    /// ```
    /// # use plugdp::*;
    /// let error = Board::parse("..\n.x\n").unwrap_err().in_file("map.txt");
    /// assert!(error.to_string().starts_with("map.txt:2:2: "));
    /// ```
    #[must_use]
    pub fn in_file(self, name: impl Into<String>) -> Self {
        Self { file: self.file.or(Some(name.into())), ..self }
    }

    /// The category of the error.
    ///
    /// ```
    /// # use plugdp::*;
    /// let error = cycle(Board::new(0, 3)).count().unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Input);
    /// ```
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The cause of the error. [`Cause`] has an example.
    pub fn cause(&self) -> Cause {
        self.cause
    }

    /// The options that the message mentions, in order.
    ///
    /// ```
    /// # use plugdp::*;
    /// let error = Board::parse("0 1\n0 0\n").unwrap_err();
    /// assert_eq!(error.arguments().next().unwrap().parameter, Parameter::Blocked);
    /// ```
    pub fn arguments(&self) -> impl Iterator<Item = &Argument> {
        self.message.arguments()
    }

    /// The error as it displays, but with each option worded by `format_argument`, such as [`Argument::to_flag`].
    pub fn format_with(&self, format_argument: impl Fn(&Argument) -> String) -> String {
        let location = match (&self.file, self.position) {
            (Some(file), Some((line, column))) => format!("{file}:{line}:{column}: "),
            (Some(file), None) => format!("{file}: "),
            (None, Some((line, column))) => format!("line {line}, column {column}: "),
            (None, None) => String::new(),
        };
        Message::from(location).append(self.message.clone()).format_with(&format_argument)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.format_with(Argument::to_string))
    }
}

impl std::error::Error for Error {}

/// Returns the value that `variants` has for `name`, ignoring case. `type_name` is for the error message.
pub fn parse_enum_name<T: Copy>(type_name: &str, name: &str, variants: &[(&str, T)]) -> Result<T> {
    if let Some(&(_, value)) =
        variants.iter().find(|(candidate, _)| candidate.eq_ignore_ascii_case(name.trim()))
    {
        return Ok(value);
    }
    let names: Vec<&str> = variants.iter().map(|&(name, _)| name).collect();
    Err(Error::input(format!("unknown {type_name} `{name}`; use one of {}", names.join(", "))))
}
