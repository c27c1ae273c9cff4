//! TOML to the tree.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Data, Pair, Span, Tree, check_depth};
use crate::{Mistake, Place, TextFile};

pub(super) fn parse(file: &Arc<TextFile>) -> Result<Tree, Mistake> {
    let table = DeTable::parse(file.text()).map_err(|error| {
        Mistake::new(Place::new(file, error.span().unwrap_or_default()), error.message())
    })?;
    convert(file, Spanned::new(0..0, DeValue::Table(table.into_inner())), 0)
}

fn convert(file: &Arc<TextFile>, value: Spanned<DeValue>, depth: usize) -> Result<Tree, Mistake> {
    let span = value.span();
    let too_large = || Mistake::new(Place::new(file, span.clone()), "this number is too large");
    let data = match value.into_inner() {
        DeValue::Boolean(value) => Data::Bool(value),
        DeValue::Integer(n) => {
            Data::Integer(i64::from_str_radix(n.as_str(), n.radix()).map_err(|_| too_large())?)
        }
        DeValue::Float(n) => Data::Float(n.as_str().parse().map_err(|_| too_large())?),
        DeValue::String(text) => Data::Text(text.into()),
        DeValue::Datetime(_) => Data::Text(file.text()[span.clone()].into()),
        DeValue::Array(items) => {
            check_depth(file, span.start, depth)?;
            let items = items.into_iter().map(|item| convert(file, item, depth + 1));
            Data::List(items.collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => {
            check_depth(file, span.start, depth)?;
            let mut pairs = Vec::with_capacity(table.len());
            for (key, value) in table {
                let (span, value) = (Span::new(key.span()), convert(file, value, depth + 1)?);
                pairs.push(Pair { key: key.into_inner().into(), span, value });
            }
            pairs.sort_by_key(|pair| pair.span.0);
            Data::Table(pairs.into())
        }
    };
    Ok(Tree { span: Span::new(span), data })
}
