//! Boils data down to 128 bits that are the same on every machine.
//!
//! The standard `Hash` will not do, since what it feeds a hasher depends on the machine's word size
//! and byte order, and it takes no floats.

use super::value::Value;

/// Two that are equal are, for all practical ends, of the same data. It is no defence against
/// someone who sets out to find two that collide, and it may change between releases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest(pub u128);

impl Digest {
    pub fn of_bytes(bytes: &[u8]) -> Digest {
        Digest(xxhash_rust::xxh3::xxh3_128(bytes))
    }
}

/// Gathers the data. Whatever varies in length or in kind has to say so first, with
/// [`count`](Digester::count) or [`flag`](Digester::flag), or two different things could run
/// together into the same bytes.
pub struct Digester(Vec<u8>);

impl Default for Digester {
    fn default() -> Digester {
        Digester(Vec::with_capacity(4096))
    }
}

impl Digester {
    pub fn finish(self) -> Digest {
        Digest::of_bytes(&self.0)
    }

    pub fn byte(&mut self, byte: u8) {
        self.0.push(byte);
    }

    /// Hands the flag back, so that what depends on it can follow under an `if`.
    pub fn flag(&mut self, flag: bool) -> bool {
        self.byte(flag.into());
        flag
    }

    pub fn whole(&mut self, whole: impl Into<u64>) {
        self.0.extend_from_slice(&whole.into().to_le_bytes());
    }

    pub fn count(&mut self, count: usize) {
        self.whole(count as u64);
    }

    /// A place in a list, or none.
    pub fn place(&mut self, place: Option<usize>) {
        self.count(place.map_or(0, |place| place + 1));
    }

    /// Processors differ in the bits of a NaN, which no script can see. It can tell 0 from -0.
    pub fn number(&mut self, number: f64) {
        self.whole(if number.is_nan() {
            u64::MAX
        } else {
            number.to_bits()
        });
    }

    pub fn numbers<const N: usize>(&mut self, numbers: [f64; N]) {
        for number in numbers {
            self.number(number);
        }
    }

    pub fn digest(&mut self, digest: Digest) {
        self.0.extend_from_slice(&digest.0.to_le_bytes());
    }

    pub fn value(&mut self, value: &Value) {
        match *value {
            Value::Number(number) => {
                self.byte(0);
                self.number(number);
            }
            Value::Numeral(number) => {
                self.byte(1);
                self.number(number);
            }
            Value::Bool(flag) => self.byte(2 + u8::from(flag)),
            Value::Short(_) | Value::Long(_) => self.text(&value.units()),
        }
    }

    pub fn values(&mut self, values: &[Value]) {
        self.count(values.len());
        for value in values {
            self.value(value);
        }
    }

    /// The text `12` is the same whether it is kept as a numeral or has been joined from letters.
    fn text(&mut self, units: &[u16]) {
        const LONGEST_NUMERAL: usize = 32;
        let is_of_numeral =
            |unit: &u16| matches!(u8::try_from(*unit), Ok(b'0'..=b'9' | b'-' | b'.'));
        if (1..=LONGEST_NUMERAL).contains(&units.len())
            && units.iter().all(is_of_numeral)
            && let numeral @ Value::Numeral(_) =
                Value::from(String::from_utf16_lossy(units).as_str())
        {
            return self.value(&numeral);
        }
        self.byte(4);
        self.count(units.len());
        self.0
            .extend(units.iter().flat_map(|unit| unit.to_le_bytes()));
    }
}
