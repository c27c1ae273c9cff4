use gamma_engine::same_name;
use glam::UVec2;

use crate::assets::{Sheet, Tag};
use crate::look::{Animation, Template};
use crate::picture::{Picture, Reel};

const DEFAULT_FPS: f64 = 10.0;

/// A template's image, cut into numbered frames.
pub(crate) struct Frames<'a> {
    region: Picture,
    size: UVec2,
    sheet: &'a Sheet,
}

impl<'a> Frames<'a> {
    /// `whole` is all of `sheet`.
    pub(crate) fn new(template: &Template, whole: Picture, sheet: &'a Sheet) -> Self {
        let region = template.region.map_or(whole, |region| {
            let [x, y, width, height] = region.map(u32::from);
            whole.part(UVec2::new(x, y), UVec2::new(width, height))
        });
        let size = template.frame_size.or(sheet.frame_size).map(|size| size.map(u32::from).into());
        let size = size.filter(|_| template.frame_size.is_some() || template.region.is_none());
        Self { region, size: size.unwrap_or(region.texels()).max(UVec2::ONE), sheet }
    }

    /// How many frames lie across and down.
    pub(crate) fn grid(&self) -> UVec2 {
        self.region.texels() / self.size
    }

    pub(crate) fn count(&self) -> u32 {
        self.grid().element_product()
    }

    /// The column and row of a frame.
    pub(crate) fn place(&self, frame: u32) -> UVec2 {
        let columns = self.grid().x.max(1);
        UVec2::new(frame % columns, frame / columns)
    }

    pub(crate) fn get(&self, frame: u32) -> Picture {
        self.region.part(self.place(frame).saturating_mul(self.size), self.size)
    }

    pub(crate) fn tags(&self) -> &'a [Tag] {
        &self.sheet.tags
    }

    pub(crate) fn tag(&self, name: &str) -> Option<&'a Tag> {
        self.tags().iter().find(|tag| same_name(&tag.name, name))
    }

    /// The frames of the animation called `name`: its own list, or else a tag's.
    pub(crate) fn numbers<'b>(&'b self, name: &str, animation: &'b Animation) -> &'b [u32] {
        match self.tag(animation.tag.as_deref().unwrap_or(name)) {
            Some(tag) if animation.frames.is_empty() => &tag.frames,
            _ => &animation.frames,
        }
    }

    pub(crate) fn reel(&self, name: &str, animation: &Animation) -> Option<Reel> {
        let tag = self.tag(animation.tag.as_deref().unwrap_or(name));
        let once = matches!(name, "jump" | "die") || tag.is_some_and(|tag| tag.once);
        let frames = self.numbers(name, animation).iter().map(|&frame| {
            let own =
                self.sheet.milliseconds.get(frame as usize).filter(|_| animation.fps.is_none());
            let by_rate = 1000.0 / animation.fps.unwrap_or(DEFAULT_FPS);
            (self.get(frame), own.map_or(by_rate, |&milliseconds| milliseconds.into()))
        });
        Reel::new(frames, animation.once.unwrap_or(once))
    }

    /// Every frame, for an animated file with no tags.
    pub(crate) fn whole_film(&self) -> Option<Reel> {
        let count = self.sheet.milliseconds.len() as u32;
        let own_frames =
            self.sheet.frame_size.map(|size| size.map(u32::from).into()) == Some(self.size);
        let animation = Animation { frames: (0..count).collect(), ..Animation::default() };
        self.reel("", &animation).filter(|_| count > 1 && own_frames && self.tags().is_empty())
    }
}
