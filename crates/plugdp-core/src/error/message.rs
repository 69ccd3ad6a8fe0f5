//! Messages that refer to options by type, so that each front end words them in its own syntax.

use std::fmt::{self, Write};

macro_rules! parameters {
    ($($variant:ident $name:literal,)*) => {
        /// An option that an error refers to.
        ///
        /// ```
        /// assert_eq!(plugdp::Parameter::MaxSize.name(), "max_size");
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Parameter {
            $(#[doc = concat!("`", $name, "`.")] $variant,)*
        }

        impl Parameter {
            /// The name in snake case, as a Python keyword has it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

parameters! {
    Blocked "blocked",
    By "by",
    BySize "by_size",
    Checkpoint "checkpoint",
    Colors "colors",
    Columns "columns",
    ComponentFugacity "component_fugacity",
    Components "components",
    ComponentSize "component_size",
    ComponentWeight "component_weight",
    Connect "connect",
    Connectivity "connectivity",
    Constraints "constraints",
    Counters "counters",
    Cover "cover",
    Device "device",
    DeviceMemory "device_memory",
    Directed "directed",
    Each "each",
    End "end",
    Fixed "fixed",
    Forbid "forbid",
    ForbidEdge "forbid_edge",
    Format "format",
    Fugacity "fugacity",
    Function "function",
    Header "header",
    Induced "induced",
    Lattice "lattice",
    Loops "loops",
    MaxSize "max_size",
    MaxWeight "max_weight",
    Memory "memory",
    MinSize "min_size",
    MinWeight "min_weight",
    Modulus "mod",
    NoNesting "no_nesting",
    Open "open",
    Pairs "pairs",
    ParallelEdges "parallel_edges",
    Part "part",
    Probability "p",
    Recurrence "recurrence",
    Require "require",
    RequireEdge "require_edge",
    Required "required",
    ResidueBits "residue_bits",
    Root "root",
    Start "start",
    Sweep "sweep",
    Terms "terms",
    Threads "threads",
    TileCount "tile_count",
    Tiles "tiles",
    Top "top",
    UpToSymmetry "up_to_symmetry",
    Values "values",
    VertexProbability "vertex_p",
    VertexWeights "vertex_weights",
    Via "via",
    Weight "weight",
    Weighted "weighted",
    Wrap "wrap",
}

impl Parameter {
    #[doc(hidden)]
    pub fn with_flag(self, is_set: bool) -> Argument {
        Argument { parameter: self, value: ArgumentValue::Flag(is_set) }
    }

    #[doc(hidden)]
    pub fn with_number(self, number: impl ToString) -> Argument {
        Argument { parameter: self, value: ArgumentValue::Number(number.to_string()) }
    }

    #[doc(hidden)]
    pub fn with_text(self, text: impl ToString) -> Argument {
        Argument { parameter: self, value: ArgumentValue::Text(text.to_string()) }
    }
}

/// An option as a message mentions it. It displays as `max_size` or `max_size = 3`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Argument {
    /// The option.
    pub parameter: Parameter,
    /// The value that it has, or that the message suggests.
    pub value: ArgumentValue,
}

/// The value of an [`Argument`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ArgumentValue {
    /// The message names only the option.
    Unspecified,
    /// A flag that is set or cleared.
    Flag(bool),
    /// A number, in decimal.
    Number(String),
    /// A string.
    Text(String),
}

impl Argument {
    /// The command's wording, such as `--max-size 3`.
    ///
    /// ```
    /// # use plugdp::*;
    /// let error = cycle(Board::new(3, 3)).fixed().count().unwrap_err();
    /// assert!(error.format_with(Argument::to_flag).contains("--fixed"));
    /// ```
    pub fn to_flag(&self) -> String {
        let name = if self.parameter == Parameter::Pairs {
            "pair".into()
        } else {
            self.parameter.name().replace('_', "-")
        };
        let is_shell_word = |text: &str| {
            text.chars().all(|character| character.is_alphanumeric() || "_-.,:/".contains(character))
        };
        match &self.value {
            ArgumentValue::Unspecified | ArgumentValue::Flag(true) => format!("--{name}"),
            ArgumentValue::Flag(false) => format!("--no-{name}"),
            ArgumentValue::Number(value) | ArgumentValue::Text(value) if is_shell_word(value) => {
                format!("--{name} {value}")
            }
            ArgumentValue::Number(value) | ArgumentValue::Text(value) => {
                format!("--{name} '{}'", value.replace('\'', r"'\''"))
            }
        }
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.parameter.name();
        match &self.value {
            ArgumentValue::Unspecified => write!(f, "`{name}`"),
            ArgumentValue::Flag(is_set) => write!(f, "`{name} = {is_set}`"),
            ArgumentValue::Number(number) => write!(f, "`{name} = {number}`"),
            ArgumentValue::Text(text) => write!(f, "`{name} = {text:?}`"),
        }
    }
}

/// Text and arguments, in order. [`message!`](crate::message) builds one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message(Vec<Segment>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Segment {
    Text(String),
    Argument(Argument),
}

/// Concatenates strings, [`Parameter`]s, [`Argument`]s and other messages.
#[macro_export]
macro_rules! message {
    ($($part:expr),* $(,)?) => { $crate::error::Message::default()$(.append($part))* };
}

impl Message {
    #[must_use]
    pub fn append(mut self, part: impl Into<Self>) -> Self {
        self.0.extend(part.into().0);
        self
    }

    pub fn arguments(&self) -> impl Iterator<Item = &Argument> {
        self.0.iter().filter_map(|segment| match segment {
            Segment::Argument(argument) => Some(argument),
            Segment::Text(_) => None,
        })
    }

    /// Messages quote the input, whose control characters a terminal would interpret, so those are escaped.
    pub fn format_with(&self, format_argument: &dyn Fn(&Argument) -> String) -> String {
        let mut formatted = String::new();
        for segment in &self.0 {
            let text = match segment {
                Segment::Text(text) => text,
                Segment::Argument(argument) => &format_argument(argument),
            };
            for character in text.chars() {
                if character.is_control() {
                    let _ = write!(formatted, "{}", character.escape_debug());
                } else {
                    formatted.push(character);
                }
            }
        }
        formatted
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Segment::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        String::from(text).into()
    }
}

impl From<&String> for Message {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<Argument> for Message {
    fn from(argument: Argument) -> Self {
        Self(vec![Segment::Argument(argument)])
    }
}

impl From<Parameter> for Message {
    fn from(parameter: Parameter) -> Self {
        Argument { parameter, value: ArgumentValue::Unspecified }.into()
    }
}
