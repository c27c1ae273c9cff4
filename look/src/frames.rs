use gamma_engine::same_name;
use glam::UVec2;

use crate::assets::{AnimationTag, ImageFile};
use crate::template::{Animation, Template};

const DEFAULT_FPS: f64 = 10.0;

/// A template's image, cut into numbered frames. All measures are in pixels of the image.
pub struct Frames<'a> {
    /// The top-left corner and the size of the part that the template uses.
    region: [UVec2; 2],
    size: UVec2,
    /// The top-left corner and the size of the part of each frame that shows.
    crop: [UVec2; 2],
    file: &'a ImageFile,
}

impl<'a> Frames<'a> {
    /// Cuts `file` as `template` says.
    pub fn new(template: &Template, file: &'a ImageFile) -> Self {
        let whole = [UVec2::ZERO, file.size];
        let region = template.region.map_or(whole, |region| {
            let [x, y, width, height] = region.map(u32::from);
            let corner = UVec2::new(x, y).min(file.size);
            [corner, UVec2::new(width, height).min(file.size - corner)]
        });
        let given = template.frame_size.map(|size| size.map(u32::from).into());
        // In a file that has frames of its own, a region within its canvas is that part of each.
        if let Some(size) = file.frame_size.filter(|_| given.is_none())
            && (region[0] + region[1]).cmple(size).all()
        {
            return Self { region: whole, size, crop: region, file };
        }
        let size = given.or(file.frame_size.filter(|_| template.region.is_none()));
        let size = size.unwrap_or(region[1]).max(UVec2::ONE);
        Self { region, size, crop: [UVec2::ZERO, size], file }
    }

    /// How many frames lie across and down.
    pub(crate) fn grid(&self) -> UVec2 {
        self.region[1] / self.size
    }

    /// How many frames there are.
    pub fn count(&self) -> u32 {
        self.grid().element_product()
    }

    /// The column and row of a frame.
    pub(crate) fn place(&self, frame: u32) -> UVec2 {
        let columns = self.grid().x.max(1);
        UVec2::new(frame % columns, frame / columns)
    }

    /// The top-left corner and the size of a frame, less whatever lies outside the template's region.
    pub fn rectangle(&self, frame: u32) -> [UVec2; 2] {
        let corner = self.place(frame).saturating_mul(self.size).saturating_add(self.crop[0]);
        let corner = corner.min(self.region[1]);
        [self.region[0] + corner, self.crop[1].min(self.region[1] - corner)]
    }

    /// The names of the animations that an Aseprite file brings, but for those with a frame that the
    /// template has cut off.
    pub fn tag_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let (tags, count) = (self.file.tags.iter(), self.count());
        let whole = tags.filter(move |tag| tag.frames.iter().all(|&frame| frame < count));
        whole.map(|tag| tag.name.as_str())
    }

    fn tag(&self, name: &str, animation: &Animation) -> Option<&'a AnimationTag> {
        let name = animation.tag.as_deref().unwrap_or(name);
        self.file.tags.iter().find(|tag| same_name(&tag.name, name))
    }

    /// The frames of the animation called `name`: its own list, or else a tag's.
    pub fn numbers<'b>(&'b self, name: &str, animation: &'b Animation) -> &'b [u32] {
        match self.tag(name, animation) {
            Some(tag) if animation.frames.is_empty() => &tag.frames,
            _ => &animation.frames,
        }
    }

    /// How long an animation shows a frame.
    pub fn milliseconds(&self, animation: &Animation, frame: u32) -> f64 {
        let own = self.file.milliseconds.get(frame as usize).filter(|_| animation.fps.is_none());
        own.map_or(1000.0 / animation.fps.unwrap_or(DEFAULT_FPS), |&own| own.into())
    }

    /// Whether the animation called `name` stops on its last frame.
    pub fn plays_once(&self, name: &str, animation: &Animation) -> bool {
        animation.plays_once(name, self.tag(name, animation).is_some_and(|tag| tag.once))
    }

    /// An animation of every frame, if the file is animated and has no tags.
    pub fn untagged_animation(&self) -> Option<Animation> {
        let count = self.file.milliseconds.len() as u32;
        let has_all = self.file.frame_size == Some(self.size) && count <= self.count();
        (count > 1 && has_all && self.file.tags.is_empty())
            .then(|| Animation { frames: (0..count).collect(), ..Animation::default() })
    }
}
