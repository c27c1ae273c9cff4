//! What a body has that motion never reads or changes. It lies apart, to keep bodies small.

use std::ops::Index;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::storage::{NONE, Revised};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Record {
    /// How many spawned entities have had its slot, itself included; zero for a placed one.
    pub(crate) generation: u32,
    /// What it was spawned from.
    pub(crate) prefab: u32,
    /// Its row in the table of its blocks' state.
    pub(crate) row: u32,
}

impl Record {
    pub(super) fn placed(row: u32) -> Self {
        Self { generation: 0, prefab: NONE, row }
    }
}

/// By slot.
#[derive(Default)]
pub(crate) struct Records {
    all: Revised<Vec<Record>>,
}

clone_in_place!(Records { all });

impl Records {
    #[inline]
    pub(crate) fn as_slice(&self) -> &[Record] {
        &self.all
    }

    /// `slot` may be one past the last.
    pub(crate) fn set(&mut self, slot: usize, record: Record) {
        let Record { generation, prefab, row } = record;
        let all = self.all.revise([slot as u32, generation, prefab, row].map(u64::from));
        all.resize(all.len().max(slot + 1), record);
        all[slot] = record;
    }

    /// Gives the row that it had.
    pub(crate) fn replace_row(&mut self, slot: usize, row: u32) -> u32 {
        let old = self[slot];
        self.set(slot, Record { row, ..old });
        old.row
    }
}

impl Index<usize> for Records {
    type Output = Record;

    #[inline]
    fn index(&self, slot: usize) -> &Record {
        &self.all[slot]
    }
}

impl Serialize for Records {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_slice().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Records {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut records = Self::default();
        for (slot, record) in Vec::deserialize(deserializer)?.into_iter().enumerate() {
            records.set(slot, record);
        }
        Ok(records)
    }
}
