//! The words that level designers use, and what each is taken for.

use super::Role;
use crate::metadata::{Metadata, Value};

/// In order of precedence: "Player death zone" is deadly, and "Background wall" is not solid.
const CONVENTIONS: [(Role, &str); 11] = [
    (Role::Decoration, "path route waypoint camera config sign label text sound music shadow"),
    (
        Role::OneWay,
        "oneway jumpthrough jumpthru passthrough dropthrough semisolid oneside onesided",
    ),
    (Role::Enemy, "enemy enemies mob monster baddie slime blob goomba koopa zombie skeleton"),
    (Role::Enemy, FLYERS),
    (
        Role::Deadly,
        "deadly death dead die kill killer lethal hazard danger spike lava acid trap saw hurt harmful damage donttouch",
    ),
    (Role::Ladder, "ladder climb climbable rope vine"),
    (Role::Coin, "coin gem diamond star cherry fruit pickup collectible collectable item"),
    (
        Role::Exit,
        "exit door goal finish levelend endlevel nextlevel portal teleport teleporter warp",
    ),
    (Role::MovingPlatform, "movingplatform elevator lift"),
    (
        Role::Decoration,
        "background backdrop back bg decoration decor deco scenery detail prop parallax water nocollision nocollide nonsolid notsolid",
    ),
    (
        Role::Solid,
        "solid wall ground terrain floor ceiling platform block brick dirt stone rock slope ramp obstacle bound boundary boundaries",
    ),
];

/// Enemies that do not fall.
pub(crate) const FLYERS: &str = "fly flies flying bat bee";
/// Says outright that something is solid, where a word like "ground" may only describe its art.
pub(crate) const COLLISION: &str =
    "collision collide collider collidable colliding blocked blocking impassable";
/// Layers that are drawn over the character.
pub(crate) const FOREGROUND: &str = "foreground front fg overlay above";
/// The character itself, and the place where it appears.
pub(crate) const PLAYERS: &str = "player hero character protagonist";
const STARTS: &str = "spawn start starting entrance entry";
/// Properties that say where a door leads.
const DESTINATIONS: &str = "level map to target destination dest next nextlevel nextmap tolevel tomap targetlevel targetmap goto scene room";
/// Words that add nothing, such as those of "isSpike" and "CoinEntity".
const FILLER: &str = "is has can the main default initial level game layer tile map object obj entity zone area box point pos position location marker";

/// A name cut into lower-case words, whatever its style: `oneWay`, `ONE_WAY` and `One way 2`.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Words(Vec<String>);

impl Words {
    pub(crate) fn of(name: &str) -> Self {
        let mut words = vec![String::new()];
        let letters: Vec<char> = name.chars().filter(|&letter| letter != '\'').collect();
        for (at, &letter) in letters.iter().enumerate() {
            let after_small = at > 0 && letters[at - 1].is_lowercase();
            let before_small = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
            if !letter.is_alphabetic() || letter.is_uppercase() && (after_small || before_small) {
                words.push(String::new());
            }
            if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
                word.extend(letter.to_lowercase());
            }
        }
        words.retain(|word| !word.is_empty());
        Self(words)
    }

    /// Whether a word, or two in a row, is in the list.
    pub(crate) fn has(&self, list: &str) -> bool {
        let pairs = self.0.windows(2).map(<[_]>::concat);
        self.0.iter().cloned().chain(pairs).any(|word| listed(&word, list))
    }

    /// Whether the name is a word of the list and no more, but for filler.
    pub(crate) fn is(&self, list: &str) -> bool {
        listed(&self.0.concat(), list) || listed(&self.significant().collect::<String>(), list)
    }

    /// What a name, a class or a tag is taken for.
    pub(crate) fn role(&self) -> Option<Role> {
        match self.first_role(Self::has) {
            // "Enemy walls" turn enemies round, and the character never meets them.
            Some(Role::Enemy) if self.has(COLLISION) || self.has("wall bound blocker limit") => {
                Some(Role::Decoration)
            }
            role => role,
        }
    }

    /// What a property's name is taken for: `spike` is deadly, but `spike_delay` is not.
    pub(crate) fn exact_role(&self) -> Option<Role> {
        self.first_role(Self::is)
    }

    fn first_role(&self, matches: fn(&Self, &str) -> bool) -> Option<Role> {
        let listed = CONVENTIONS.into_iter().find(|(_, list)| matches(self, list));
        let otherwise = || {
            let role = self.is_start().then_some(Role::Start);
            role.or_else(|| matches(self, COLLISION).then_some(Role::Solid))
        };
        listed.map(|(role, _)| role).or_else(otherwise)
    }

    /// "Player", "spawn point" and "playerstart", but not "item spawn".
    fn is_start(&self) -> bool {
        let fits = |word: &str| {
            let rest = PLAYERS.split(' ').find_map(|player| word.strip_prefix(player));
            listed(word, PLAYERS) || listed(rest.unwrap_or(word), STARTS)
        };
        self.significant().next().is_some() && self.significant().all(fits)
    }

    fn significant(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str).filter(|word| !listed(word, FILLER))
    }
}

/// Whether a word is in the list, perhaps as a plural or joined to filler: "spikes", "killzone".
fn listed(word: &str, list: &str) -> bool {
    let entries = list.as_bytes().split(|&byte| byte == b' ');
    let alike = entries.filter(|known| known.first() == word.as_bytes().first());
    alike.filter(|known| word.as_bytes().starts_with(known)).any(|known| {
        let rest = word[known.len()..].trim_matches('s');
        rest.is_empty() || FILLER.split(' ').any(|filler| rest == filler)
    })
}

/// Whether the name, the class or a tag has a word of the list.
pub(crate) fn has_word(metadata: &Metadata, list: &str) -> bool {
    metadata.names().any(|name| Words::of(name).has(list))
}

/// The values of the properties whose name is a word of the list.
pub(crate) fn properties_called<'m>(
    of: &'m Metadata,
    list: &str,
) -> impl Iterator<Item = &'m Value> {
    of.properties.iter().filter(|(name, _)| Words::of(name).is(list)).map(|(_, value)| value)
}

/// The property that names another level, if there is one.
pub(crate) fn destination(metadata: &Metadata) -> Option<&Value> {
    let named = properties_called(metadata, DESTINATIONS);
    metadata.property("level").into_iter().chain(named).find(|value| !value.name().is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_taken_in_any_style() {
        let expected: [(Option<Role>, &[&str]); 9] = [
            (
                Some(Role::Solid),
                &["Ground", "WALLS", "collisionlayer", "Collisions_2", "Platforms"],
            ),
            (Some(Role::OneWay), &["oneway", "OneWayPlatforms", "ONE_WAY", "jump-through"]),
            (Some(Role::Deadly), &["Player Death Zones", "killzone", "isSpike", "Don't Touch"]),
            (Some(Role::Start), &["mainPlayer", "Spawn Point", "playerstart", "PLAYER_1", "hero"]),
            (Some(Role::Enemy), &["Enemy n°1", "SlimeEntity", "enemy spawn", "Flies"]),
            (Some(Role::Coin), &["CoinEntity", "ItemSpawn", "Gems"]),
            (Some(Role::Decoration), &["Wall_shadows", "BGWalls", "no collision", "Enemy walls"]),
            (Some(Role::Decoration), &["player_configs", "exit sign", "Back Layer 1"]),
            (None, &["", "Tile Layer 1", "Objects", "wallpaper", "player name", "Spawner"]),
        ];
        for (role, names) in expected {
            for name in names {
                assert_eq!(Words::of(name).role(), role, "{name}");
            }
        }
    }

    #[test]
    fn a_property_must_be_the_word_itself() {
        assert_eq!(Words::of("isSpike").exact_role(), Some(Role::Deadly));
        assert_eq!(Words::of("has_collision").exact_role(), Some(Role::Solid));
        assert_eq!(Words::of("spike_delay").exact_role(), None);
        assert_eq!(Words::of("ground friction").exact_role(), None);
    }
}
