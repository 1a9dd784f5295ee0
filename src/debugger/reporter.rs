//! Reads the reporter that a user types into the debugger.

use super::Refusal;
use crate::model::project::Input;
use crate::replay::subject::Field;
use crate::text::ReporterScope;

/// Reads a reporter, or a property's short name such as `x`.
pub fn read(text: &str, scope: &ReporterScope<'_>) -> Result<Input, Refusal> {
    let short_name = || scope.read_reporter(Field::property(text)?.name()).ok();
    scope
        .read_reporter(text)
        .or_else(|error| short_name().ok_or(error.into()))
}
