//! Traces: one line of JSON for the state after each frame.

use std::collections::BTreeMap;

use crate::engine::vm::{Machine, TargetView};
use crate::model::project::{Store, Target};
use crate::model::value::{Value, halves, number};

/// Adds the line for the machine's state.
pub fn write_line(machine: &Machine, out: &mut Vec<u8>) {
    out.extend_from_slice(b"{\"frame\":");
    write_number(machine.frame() as f64, out);
    out.extend_from_slice(b",\"targets\":[");
    write_joined(machine.targets(), out, write_target);
    out.extend_from_slice(b"]}\n");
}

fn write_joined<T>(
    items: impl Iterator<Item = T>,
    out: &mut Vec<u8>,
    write: impl Fn(T, &mut Vec<u8>),
) {
    for (at, item) in items.enumerate() {
        out.extend((at > 0).then_some(b','));
        write(item, out);
    }
}

fn write_target(target: TargetView<'_>, out: &mut Vec<u8>) {
    let field = |key: &str, value: Value, out: &mut Vec<u8>| {
        out.extend_from_slice(key.as_bytes());
        write_value(&value, out);
    };
    out.extend_from_slice(b"{\"name\":");
    write_name(target.name(), out);
    if !target.is_stage() {
        field(",\"clone\":", target.is_clone().into(), out);
        field(",\"x\":", target.position()[0].into(), out);
        field(",\"y\":", target.position()[1].into(), out);
        field(",\"direction\":", target.direction().into(), out);
        field(",\"size\":", target.size().into(), out);
    }
    field(
        ",\"costume\":",
        f64::from(target.costume_number()).into(),
        out,
    );
    if !target.is_stage() {
        field(",\"visible\":", target.is_visible().into(), out);
        field(",\"say\":", target.speech().clone(), out);
    }
    out.extend_from_slice(b",\"variables\":{");
    write_named(
        target.declared(),
        Store::Variable,
        target.variables(),
        out,
        write_value,
    );
    out.extend_from_slice(b"},\"lists\":{");
    write_named(
        target.declared(),
        Store::List,
        target.lists(),
        out,
        |items, out| {
            out.push(b'[');
            write_joined(items.iter(), out, write_value);
            out.push(b']');
        },
    );
    out.extend_from_slice(b"}}");
}

/// Writes variables or lists under Scratch's names. Of two with one name, a trace from Scratch
/// shows the last.
fn write_named<'a, T>(
    target: &'a Target,
    store: Store,
    entries: impl Iterator<Item = (&'a str, T)>,
    out: &mut Vec<u8>,
    write: impl Fn(T, &mut Vec<u8>),
) {
    let write_entry = |(name, content), out: &mut Vec<u8>| {
        write_name(name, out);
        out.push(b':');
        write(content, out);
    };
    if target.namesakes.is_empty() {
        return write_joined(entries, out, write_entry);
    }
    let last: BTreeMap<&str, T> = entries
        .map(|(name, content)| (target.name_in_scratch(store, name), content))
        .collect();
    write_joined(last.into_iter(), out, write_entry);
}

fn write_name(name: &str, out: &mut Vec<u8>) {
    if halves::may_be_in(name) {
        return write_value(&Value::from_name(name), out);
    }
    // Writing to memory cannot fail.
    let _ = serde_json::to_writer(out, name);
}

fn write_number(number: f64, out: &mut Vec<u8>) {
    number::spell(number, |text| out.extend_from_slice(text.as_bytes()));
}

fn write_value(value: &Value, out: &mut Vec<u8>) {
    match *value {
        Value::Bool(flag) => out.extend_from_slice(if flag { b"true" } else { b"false" }),
        Value::Number(number) if number.is_finite() => write_number(number, out),
        _ => {
            out.push(b'"');
            // A Scratch text can hold half an emoji, which no Rust string can, and JSON only as an
            // escape.
            for decoded in char::decode_utf16(value.units().iter().copied()) {
                match decoded {
                    Ok(letter @ ('"' | '\\')) => out.extend([b'\\', letter as u8]),
                    Ok(letter) if !letter.is_control() => {
                        out.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes())
                    }
                    _ => out.extend_from_slice(
                        format!(
                            "\\u{:04x}",
                            decoded.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from)
                        )
                        .as_bytes(),
                    ),
                }
            }
            out.push(b'"');
        }
    }
}
