//! TMX, TSX and TX files to the tree.

use std::error::Error;
use std::sync::Arc;

use gamma_files::{Allowance, Place, TextFile};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use super::element::Element;
use crate::Result;

type XmlError = Box<dyn Error>;

pub(super) fn parse(file: &Arc<TextFile>, objects: &mut Allowance) -> Result<Element> {
    // A search for their tags refuses too many objects before the tree takes any memory.
    let count = memchr::memmem::find_iter(file.text().as_bytes(), b"<object ").count();
    objects.check(count, &Place::file(file.path()))?;
    let mut reader = Reader::from_str(file.text());
    reader.config_mut().expand_empty_elements = true;
    let mut open = Vec::new();
    loop {
        let at = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(XmlError::from);
        let root = event.and_then(|event| follow(event, &mut open, file, at));
        let wrong = |error: XmlError| Place::new(file, at..at + 1).diagnostic(error.to_string());
        if let Some(root) = root.map_err(wrong)? {
            return Ok(root);
        }
    }
}

/// Adds an event to the open elements. Gives the root once it closes.
fn follow(
    event: Event,
    open: &mut Vec<Element>,
    file: &Arc<TextFile>,
    at: usize,
) -> Result<Option<Element>, XmlError> {
    match (event, open.last_mut()) {
        // The oldest encoding spends an element on each cell. Kept as CSV, it takes little memory.
        (Event::Start(tag), Some(data)) if holds_cells(data, tag.name().as_ref()) => {
            let gid = tag.try_get_attribute("gid")?;
            data.text.push_str(gid.as_ref().map_or(Ok("0"), |gid| str::from_utf8(&gid.value))?);
            data.text.push(',');
        }
        (Event::End(tag), Some(data)) if holds_cells(data, tag.name().as_ref()) => {}
        (Event::Start(tag), _) => {
            Element::check_depth(open.len())?;
            open.push(start(&tag, Place::new(file, at..at + 1))?);
        }
        (Event::End(_), _) => return Ok(close(open)),
        (Event::Text(text), Some(element)) => {
            let text = text.decode()?;
            if element.name == "property" || !text.trim_ascii_start().is_empty() {
                element.text.push_str(&text);
            }
        }
        (Event::CData(text), Some(element)) => element.text.push_str(&text.decode()?),
        (Event::GeneralRef(name), Some(element)) => {
            element.text.push_str(&escape::unescape(&format!("&{};", name.decode()?))?);
        }
        (Event::Eof, Some(element)) => Err(format!("the file ends inside <{}>", element.name))?,
        (Event::Eof, None) => Err("the file holds no XML element")?,
        _ => {}
    }
    Ok(None)
}

fn holds_cells(parent: &Element, child: &[u8]) -> bool {
    child == b"tile" && matches!(&*parent.name, "data" | "chunk")
}

fn start(tag: &BytesStart, place: Place) -> Result<Element, XmlError> {
    let mut element = Element::new(str::from_utf8(tag.name().as_ref())?, place);
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
        element.attributes.push((str::from_utf8(attribute.key.as_ref())?.into(), value.into()));
    }
    Ok(element)
}

fn close(open: &mut Vec<Element>) -> Option<Element> {
    let mut element = open.pop()?;
    element.children.shrink_to_fit();
    match open.last_mut() {
        None => return Some(element),
        Some(parent) if element.name == "properties" => {
            parent.properties.extend(element.all("property").map(Element::to_property));
        }
        Some(parent) => parent.children.push(element),
    }
    None
}
