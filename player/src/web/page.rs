//! The page around the game.

use wasm_bindgen::prelude::*;
use web_sys::js_sys::Uint8Array;
use web_sys::{Document, Element, EventTarget, UrlSearchParams, Window};

pub(super) fn window() -> Window {
    web_sys::window().expect("the player runs on a page")
}

pub(super) fn document() -> Document {
    window().document().expect("a window has a document")
}

pub(super) fn element(id: &str) -> Element {
    document().get_element_by_id(id).unwrap_or_else(|| panic!("the page has no element `{id}`"))
}

pub(super) fn new_element<T: JsCast>(tag: &str) -> T {
    document().create_element(tag).expect("the tag is valid").unchecked_into()
}

/// The packed game, which the page's script has fetched.
pub(super) fn game_bytes() -> Vec<u8> {
    window().get("gammaGame").map(|bytes| Uint8Array::new(&bytes).to_vec()).unwrap_or_default()
}

/// The value of `?name=` in the page's address.
pub(super) fn parameter(name: &str) -> Option<String> {
    UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?.get(name)
}

/// Milliseconds since the page was opened.
pub(super) fn now() -> f64 {
    window().performance().map_or(0.0, |clock| clock.now())
}

/// Calls `handle` with every such event, for as long as the page lasts.
pub(super) fn on<E: JsCast>(
    target: &EventTarget,
    event: &str,
    mut handle: impl FnMut(E) + 'static,
) {
    let handle = Closure::<dyn FnMut(JsValue)>::new(move |it: JsValue| handle(it.unchecked_into()));
    _ = target.add_event_listener_with_callback(event, handle.into_js_value().unchecked_ref());
}

pub(super) fn toggle_fullscreen() {
    match document().fullscreen_element() {
        Some(_) => document().exit_fullscreen(),
        None => _ = element("game").request_fullscreen(),
    }
}

pub(super) fn log(text: &str) {
    web_sys::console::log_1(&text.into());
}

/// Shows a message in the game's place. Only the first is kept, since others follow from it.
pub(super) fn fail(text: &str) {
    web_sys::console::error_1(&text.into());
    let message = element("message");
    if !message.has_child_nodes() {
        message.set_text_content(Some(text));
    }
}
