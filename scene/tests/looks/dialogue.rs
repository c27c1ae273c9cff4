//! Dialogue boxes, menus and prompts, at any size and in any language.

use gamma_engine::chips::{Choice, Dialogue};
use gamma_engine::prelude::*;
use gamma_engine::render::{Quad, TextureId};
use gamma_scene::look::{Language, Timer};

use crate::golden::assert_golden;
use crate::play::{Play, look, meadow, view};

const LONG: &str = "The king went up the mountain in the spring, and he has not come down. \
    Some say that he found the wings, and others that the wings found him. ";

fn showing(dialogue: Dialogue) -> Play {
    let look = look("templates.letter.image = 'letter.png'\nhud.top_left = [{ value = 'timer' }]");
    Play::of_game(vec![look], Game::new([meadow(40, 8.0)]).unwrap().with_chip(dialogue))
}

fn shop(wares: usize) -> Dialogue {
    let ware = |number: usize| {
        let choice = Choice::new(&format!("Ware {number}")).icon("letter");
        choice.detail(&format!("{} coins", 5 * number)).enabled_if(move |_| number != 2)
    };
    let menu = Dialogue::menu("Shop\nYou have {score} coins").cancellable();
    (1..=wares).map(ware).fold(menu, Dialogue::choice)
}

fn question(text: &str) -> Dialogue {
    let dialogue = Dialogue::new([LONG, text]).speaker("Elder").portrait("letter");
    dialogue.choice(Choice::new("Yes")).choice(Choice::new("Not before I have had my breakfast"))
}

fn letters(play: &mut Play, [width, height]: [u32; 2]) -> Vec<Quad> {
    let quads = play.quads(&view(width, height)).into_iter();
    quads.filter(|quad| quad.texture == TextureId(1)).collect()
}

#[test]
fn a_page_a_question_a_shop_and_a_prompt() {
    let mut play = showing(question("Will you go?"));
    assert_golden("dialogue", &mut play, &view(640, 360));
    assert_golden("question", play.hold(Input::JUMP, 1).hold(Input::DOWN, 1), &view(640, 360));
    assert_golden("shop", &mut showing(shop(20)), &view(640, 360));
    let hero = play.hold(Input::JUMP, 1).world.character().handle();
    play.world.show_prompt(hero, "Talk");
    assert_golden("prompt", &mut play, &view(640, 360));
}

#[test]
fn every_letter_is_on_screen_however_long_the_page_or_odd_the_window() {
    for repeats in [1, 5] {
        let mut play = showing(question(&LONG.repeat(repeats)));
        let all = letters(play.hold(Input::JUMP, 1), [1280, 720]).len();
        assert!(all > 2 * repeats * LONG.replace(' ', "").len());
        for size in [[320, 180], [480, 854], [800, 600], [2560, 600]] {
            let quads = letters(&mut play, size);
            let is_inside = |quad: &&Quad| {
                let end = quad.position + quad.size;
                quad.position.min_element() >= 0.0
                    && end.cmple(size.map(|it| it as f32).into()).all()
            };
            assert_eq!(quads.iter().filter(is_inside).count(), all, "{repeats} at {size:?}");
        }
        [[1, 1], [3, 200], [200, 3]].into_iter().for_each(|size| drop(letters(&mut play, size)));
    }
}

#[test]
fn a_long_name_stays_within_its_box() {
    let mut play = showing(Dialogue::new(["Hello."]).speaker("The elder of the eastern village"));
    assert!(letters(&mut play, [360, 720]).iter().all(|it| it.position.x + it.size.x < 350.0));
}

#[test]
fn a_translation_looks_as_if_the_game_were_written_in_it() {
    let game = |[name, page, choice]: [&str; 3]| {
        showing(Dialogue::new([page]).speaker(name).choice(Choice::new(choice).detail(name)))
    };
    let (english, french) = (["Elder", "{score} coins?", "Yes"], ["Aîné", "{score} écus ?", "Oui"]);
    let texts = english.into_iter().zip(french).map(|it| (it.0.into(), it.1.into())).collect();
    let (mut play, view) = (game(english), view(320, 180));
    let expected = game(french).picture(&view);
    assert!(play.picture(&view) != expected);
    play.presenter.set_language(&Language { texts, ..Language::default() });
    assert!(play.picture(&view) == expected);
}

#[test]
fn a_timer_shows_hundredths() {
    let shown = [0, 1, 59, 3741, 216_000].map(|ticks| Timer(Some(ticks)).to_string());
    assert_eq!(shown, ["0:00.00", "0:00.01", "0:00.98", "1:02.35", "1:00:00.00"]);
}
