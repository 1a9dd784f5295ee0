//! How often each of some things has happened in a run, with the passes that were skipped counted
//! too.

#[derive(Clone, Debug)]
pub struct Counts {
    totals: Vec<u64>,
    /// The part of each total that the pass in hand has added, and the things for which that is not
    /// 0.
    in_pass: Vec<u64>,
    counted_in_pass: Vec<u32>,
}

impl Counts {
    pub fn new(things: usize) -> Counts {
        Counts {
            totals: vec![0; things],
            in_pass: vec![0; things],
            counted_in_pass: Vec::new(),
        }
    }

    pub fn totals(&self) -> &[u64] {
        &self.totals
    }

    /// Counts one more of the thing with this number.
    #[inline]
    pub fn add(&mut self, thing: u32) {
        let in_pass = &mut self.in_pass[thing as usize];
        if *in_pass == 0 {
            self.counted_in_pass.push(thing);
        }
        *in_pass += 1;
        self.totals[thing as usize] += 1;
    }

    /// Counts those of turns that were skipped.
    pub fn add_skipped(&mut self, thing: u32, times: u64) {
        self.totals[thing as usize] += times;
    }

    /// Notes that one which this pass has counted would not recur in the passes that it stands for.
    pub fn leave_out_of_pass(&mut self, thing: u32) {
        self.in_pass[thing as usize] -= 1;
    }

    /// Ends a pass, which stands for `skipped` more that would have done the same.
    #[inline]
    pub fn end_pass(&mut self, skipped: u64) {
        while let Some(thing) = self.counted_in_pass.pop() {
            self.totals[thing as usize] +=
                skipped * std::mem::take(&mut self.in_pass[thing as usize]);
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.totals[..]) + size_of_val(&self.in_pass[..])
    }
}
