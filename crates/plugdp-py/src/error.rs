//! Converts the library's errors to exceptions, with options in Python's syntax.

use std::str::FromStr;

use plugdp::{Argument, ArgumentValue, Error, ErrorKind, Parameter};
use pyo3::create_exception;
use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

create_exception!(plugdp, InputError, PyValueError, "The board, the graph or an option is not valid.");
create_exception!(
    plugdp,
    TooLargeError,
    PyMemoryError,
    "The problem exceeds a size limit or the memory limit."
);

pub fn to_py_error(error: Error) -> PyErr {
    let message = error.format_with(format_keyword);
    match error.kind() {
        ErrorKind::TooLarge => TooLargeError::new_err(message),
        ErrorKind::Cancelled => PyKeyboardInterrupt::new_err(()),
        ErrorKind::Fault => PyRuntimeError::new_err(message),
        _ => InputError::new_err(message),
    }
}

/// Formats `argument` as a caller would write it, such as `max_size=`, `header=False` or `format="grid"`.
fn format_keyword(argument: &Argument) -> String {
    let name = match argument.parameter {
        // Python has methods for these two options of the command.
        Parameter::Part => return "count_part()".into(),
        Parameter::Recurrence => return "recurrence()".into(),
        parameter => parameter.name(),
    };
    match &argument.value {
        ArgumentValue::Unspecified => format!("{name}="),
        ArgumentValue::Flag(true) => format!("{name}=True"),
        ArgumentValue::Flag(false) => format!("{name}=False"),
        ArgumentValue::Number(list) if list.contains(',') => format!("{name}=({})", list.replace(',', ", ")),
        ArgumentValue::Number(number) => format!("{name}={number}"),
        ArgumentValue::Text(text) => format!("{name}={text:?}"),
    }
}

pub fn parse_argument<T: FromStr<Err = Error>>(text: &str) -> PyResult<T> {
    text.parse().map_err(to_py_error)
}
