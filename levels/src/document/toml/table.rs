//! TOML's rules for which tables may be added to, and how.

use std::collections::HashMap;

use smol_str::SmolStr;

use super::Fault;
use crate::document::{Data, FEW_KEYS, Pair, Span, Tree};

#[derive(Clone)]
pub(super) struct Key {
    pub(super) text: SmolStr,
    pub(super) span: Span,
}

/// A table to which later lines may still add.
pub(super) struct Table {
    span: Span,
    made: Made,
    slots: Vec<(Key, Slot)>,
    /// The positions of the keys after the first `FEW_KEYS`.
    index: Option<HashMap<SmolStr, usize>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Made {
    /// By its own header or braces.
    Outright,
    /// As the `a` of `[a.b]`. It may still get a header of its own.
    InPassing,
    /// As the `a` of `a.b = 1`.
    ByDottedKey,
}

enum Slot {
    Value(Tree),
    Table(Box<Table>),
    /// `[[headers]]`, of which only the last can still change.
    Tables(Vec<Tree>, Box<Table>),
}

impl Table {
    pub(super) fn new(span: Span) -> Self {
        Self { span, made: Made::Outright, slots: Vec::new(), index: None }
    }

    /// Carries out `keys = value`.
    pub(super) fn assign(&mut self, keys: &[Key], value: Tree) -> Result<(), Fault> {
        let Some((key, path)) = keys.split_last() else { return Ok(()) };
        let table = self.descend(path, true)?;
        if table.find(key).is_some() {
            return Err(duplicate(key));
        }
        table.push(key, Slot::Value(value));
        Ok(())
    }

    /// Carries out `[keys]` or, if it `repeats`, `[[keys]]`.
    pub(super) fn begin(&mut self, keys: &[Key], repeats: bool, span: Span) -> Result<(), Fault> {
        let Some((key, path)) = keys.split_last() else { return Ok(()) };
        let (table, new) = (self.descend(path, false)?, Self::new(span));
        match table.find(key).map(|at| &mut table.slots[at].1) {
            None if repeats => _ = table.push(key, Slot::Tables(Vec::new(), Box::new(new))),
            None => _ = table.push(key, Slot::Table(Box::new(new))),
            Some(Slot::Tables(earlier, last)) if repeats => {
                earlier.push(std::mem::replace(&mut **last, new).close())
            }
            Some(Slot::Table(known)) if !repeats && known.made == Made::InPassing => {
                (known.made, known.span) = (Made::Outright, span);
            }
            Some(_) => return Err(duplicate(key)),
        }
        Ok(())
    }

    /// The table at the end of a header's keys, or of `dotted` ones. It is made if need be.
    pub(super) fn descend(&mut self, path: &[Key], dotted: bool) -> Result<&mut Self, Fault> {
        let made = if dotted { Made::ByDottedKey } else { Made::InPassing };
        path.iter().try_fold(self, |table, key| {
            let new = || Slot::Table(Box::new(Self { made, ..Self::new(key.span) }));
            let at = table.find(key).unwrap_or_else(|| table.push(key, new()));
            match &mut table.slots[at].1 {
                Slot::Table(inner) | Slot::Tables(_, inner)
                    if !dotted || inner.made != Made::Outright =>
                {
                    inner.made = if dotted { made } else { inner.made };
                    Ok(&mut **inner)
                }
                _ => Err(duplicate(key)),
            }
        })
    }

    pub(super) fn close(self) -> Tree {
        let mut pairs = Vec::with_capacity(self.slots.len());
        pairs.extend(self.slots.into_iter().map(|(Key { text, span }, slot)| {
            let value = match slot {
                Slot::Value(tree) => tree,
                Slot::Table(table) => table.close(),
                Slot::Tables(mut tables, last) => {
                    tables.push(last.close());
                    Tree { span: tables[0].span, data: Data::List(tables.into()) }
                }
            };
            Pair { key: text, span, value }
        }));
        Tree { span: self.span, data: Data::Table(pairs.into()) }
    }

    fn find(&self, key: &Key) -> Option<usize> {
        let among_first =
            self.slots.iter().take(FEW_KEYS).position(|(known, _)| known.text == key.text);
        among_first.or_else(|| self.index.as_ref()?.get(&key.text).copied())
    }

    /// Gives the new key's position.
    fn push(&mut self, key: &Key, slot: Slot) -> usize {
        let at = self.slots.len();
        if at >= FEW_KEYS {
            self.index.get_or_insert_default().insert(key.text.clone(), at);
        }
        self.slots.push((key.clone(), slot));
        at
    }
}

fn duplicate(key: &Key) -> Fault {
    (key.span, format!("duplicate key `{}`", key.text))
}
