//! Stands in for `playback` on a page. The browser decodes and mixes, on threads of its own.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use gamma_levels::Sound;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::js_sys::Uint8Array;
use web_sys::{
    AudioBuffer, AudioBufferSourceNode, AudioContext, AudioContextState, AudioNode,
    AudioScheduledSourceNode, Document, GainNode,
};

use crate::command::{Command, FADE, VOICES, Volumes};

/// A browser lets sound begin only at one of these.
const PRESSES: [&str; 3] = ["keydown", "mousedown", "touchend"];

/// `None` in a browser that has no sound.
pub(crate) struct Playback(Option<RefCell<Mixer>>);

impl Playback {
    pub(crate) fn start() -> Self {
        Self(Mixer::open().ok().map(RefCell::new))
    }

    pub(crate) fn send(&self, command: Command) {
        self.0.iter().for_each(|mixer| _ = mixer.borrow_mut().execute(&command));
    }
}

struct Mixer {
    context: AudioContext,
    music: GainNode,
    effects: GainNode,
    /// Each effect, once it has been decoded.
    decoded: Rc<RefCell<HashMap<PathBuf, AudioBuffer>>>,
    /// When each effect that is playing will end, in the context's seconds.
    voices: Vec<f64>,
    piece: Option<Rc<(Sound, Voice)>>,
}

impl Mixer {
    fn open() -> Result<Self, JsValue> {
        let (context, page) = (AudioContext::new()?, page().ok_or(JsValue::NULL)?);
        let followed = context.clone();
        let follow = Closure::<dyn Fn()>::new(move || follow_page(&followed)).into_js_value();
        for event in PRESSES.into_iter().chain(["visibilitychange"]) {
            page.add_event_listener_with_callback(event, follow.unchecked_ref())?;
        }
        let [music, effects] = [(); 2].map(|()| gain(&context, 1.0, &context.destination()));
        let (decoded, voices, piece) = Default::default();
        Ok(Self { context, music: music?, effects: effects?, decoded, voices, piece })
    }

    fn execute(&mut self, command: &Command) -> Result<(), JsValue> {
        match command {
            Command::Prepare(sounds) => {
                for sound in sounds {
                    let (decoded, path) = (self.decoded.clone(), sound.path.clone());
                    self.decode(sound, move |samples| {
                        _ = decoded.borrow_mut().insert(path, samples)
                    });
                }
            }
            Command::Play(sound) => self.play(sound)?,
            Command::Music(piece) => self.change_music(piece.as_ref())?,
            Command::Volumes(Volumes { master, music, effects }) => {
                self.music.gain().set_value(master * music);
                self.effects.gain().set_value(master * effects);
            }
        }
        Ok(())
    }

    /// An effect is not kept waiting for sound to begin, since all would then be heard at once.
    fn play(&mut self, sound: &Sound) -> Result<(), JsValue> {
        if self.context.state() != AudioContextState::Running {
            // A gamepad's press lets sound begin too, but has no event.
            follow_page(&self.context);
            return Ok(());
        }
        let (now, decoded) = (self.context.current_time(), self.decoded.borrow());
        self.voices.retain(|&end| end > now);
        if let Some(samples) = decoded.get(&sound.path).filter(|_| self.voices.len() < VOICES) {
            self.voices.push(now + samples.duration());
            Voice::new(&self.context, sound, &self.effects)?.start(samples);
        }
        Ok(())
    }

    /// The piece that is playing only changes its volume.
    fn change_music(&mut self, wanted: Option<&Sound>) -> Result<(), JsValue> {
        let now = self.context.current_time();
        if let Some((old, voice)) = self.piece.as_deref() {
            let same = wanted.filter(|new| new.bytes == old.bytes);
            let (volume, end) = (voice.gain.gain(), now + FADE.as_secs_f64());
            volume.cancel_scheduled_values(now)?.set_value_at_time(volume.value(), now)?;
            volume.linear_ramp_to_value_at_time(same.map_or(0.0, |it| it.volume), end)?;
            if same.is_some() {
                return Ok(());
            }
            // This fails if it is still being decoded, and then it never starts.
            _ = AudioScheduledSourceNode::stop_with_when(&voice.source, end);
        }
        self.piece = None;
        let Some(wanted) = wanted else { return Ok(()) };
        let voice = Voice::new(&self.context, wanted, &self.music)?;
        voice.source.set_loop(true);
        let piece = Rc::downgrade(self.piece.insert(Rc::new((wanted.clone(), voice))));
        self.decode(wanted, move |samples| {
            piece.upgrade().iter().for_each(|it| it.1.start(&samples))
        });
        Ok(())
    }

    /// Calls `then` later, unless the browser cannot decode the file.
    fn decode(&self, sound: &Sound, then: impl FnOnce(AudioBuffer) + 'static) {
        let file = Uint8Array::from(&*sound.bytes).buffer();
        let Ok(decoding) = self.context.decode_audio_data(&file) else { return };
        spawn_local(async move {
            _ = JsFuture::from(decoding).await.map(|samples| then(samples.unchecked_into()));
        });
    }
}

impl Drop for Mixer {
    fn drop(&mut self) {
        _ = self.context.close();
    }
}

/// One playing of a sound, at its own volume.
struct Voice {
    source: AudioBufferSourceNode,
    gain: GainNode,
}

impl Voice {
    fn new(context: &AudioContext, sound: &Sound, track: &GainNode) -> Result<Self, JsValue> {
        let (source, gain) = (context.create_buffer_source()?, gain(context, sound.volume, track)?);
        source.connect_with_audio_node(&gain)?;
        Ok(Self { source, gain })
    }

    fn start(&self, samples: &AudioBuffer) {
        self.source.set_buffer(Some(samples));
        _ = self.source.start();
    }
}

/// A node that multiplies the amplitude on the way to `output`.
fn gain(context: &AudioContext, volume: f32, output: &AudioNode) -> Result<GainNode, JsValue> {
    let node = context.create_gain()?;
    node.gain().set_value(volume);
    node.connect_with_audio_node(output)?;
    Ok(node)
}

fn page() -> Option<Document> {
    web_sys::window()?.document()
}

/// Asks for sound while the page is seen, and for silence while it is hidden.
fn follow_page(context: &AudioContext) {
    _ = if page().is_some_and(|page| page.hidden()) { context.suspend() } else { context.resume() };
}
