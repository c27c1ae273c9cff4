//! The HUD's labels, and the HUD in windows that are too narrow for it.

use gamma_engine::render::TextureId;

use crate::golden::assert_golden;
use crate::play::{Play, look, meadow, view};

const CROWDED: &str = "
hud.top_left = [{ label = 'Coins', value = 'score' }, { label = 'Life', value = 'health', bar = true }]
hud.top_center = [{ label = 'The eastern village' }]
hud.top_right = [{ label = 'Arrows 30' }, { label = 'Bombs 12' }, { label = 'Rope and lantern' }, { value = 'timer' }]
hud.bottom_left = [{ label = 'Best time', value = 'best' }]
hud.bottom_right = [{ label = 'This room', value = 'level_timer' }]
health_bars.character = { place = 'top', label = 'Hero' }
font.shadow = '#00000000'
";

#[test]
fn no_letter_of_a_crowded_hud_is_over_another_or_off_the_screen() {
    let mut play = Play::new(look(CROWDED), meadow(40, 8.0));
    for [width, height] in [[1280, 720], [640, 480], [500, 500], [360, 720]] {
        let quads = play.quads(&view(width, height)).into_iter();
        let letters = Vec::from_iter(quads.filter(|quad| quad.texture == TextureId(1)));
        assert!(letters.len() > 80);
        for (number, letter) in letters.iter().enumerate() {
            let (centre, end) =
                (letter.position + letter.size / 2.0, letter.position + letter.size);
            assert!(letter.position.x >= 0.0 && end.x <= width as f32, "{width}x{height}");
            let is_covered = letters[..number].iter().any(|other| {
                other.position.cmplt(centre).all()
                    && centre.cmplt(other.position + other.size).all()
            });
            assert!(!is_covered, "at {centre} in {width}x{height}");
        }
    }
    assert_golden("narrow_hud", &mut play, &view(270, 480));
}

#[test]
fn a_label_shows_values_and_those_of_its_own_player() {
    let picture = |item: &str| {
        let mut level = meadow(40, 8.0);
        level.players(2);
        let mut play = Play::new(look(&format!("hud.top_left = [{{ {item} }}]")), level);
        play.world.set_value("pearls", 3);
        let second = play.world.characters().nth(1).unwrap().handle();
        play.world.get_mut(second).unwrap().set_score(7);
        play.picture(&view(320, 180))
    };
    let written = picture("label = '3 of 7', value = 'pearls'");
    assert!(picture("label = '{pearls} of {score}', value = 'pearls', player = 2") == written);
    assert!(picture("label = '{pearls} of {score}', value = 'pearls'") != written);
}
