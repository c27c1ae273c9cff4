//! Where this program's source came from, and so where a new game or a web player is to get Gamma.

use std::path::Path;
use std::{env, fmt, fs};

use super::quoted;

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Debug, PartialEq)]
pub(in crate::cli) enum Origin {
    Git { url: String, commit: String },
    Published,
    Folder(&'static str),
}

impl Origin {
    /// What `cargo install` noted above its `bin` folder; or the `URL#COMMIT` that a release was
    /// built from; or else where the program was built.
    pub(in crate::cli) fn of_this_program() -> Self {
        let installed = || {
            let program = env::current_exe().ok()?;
            let record = fs::read_to_string(program.parent()?.with_file_name(".crates.toml"));
            Self::in_record(&record.ok()?, program.file_name()?.to_str()?)
        };
        let released = || Self::in_git(option_env!("GAMMA_RELEASED_FROM")?);
        installed().or_else(released).unwrap_or(Self::Folder(env!("CARGO_MANIFEST_DIR")))
    }

    /// The record's lines are `"PACKAGE VERSION (SOURCE)" = [PROGRAMS]`.
    fn in_record(record: &str, program: &str) -> Option<Self> {
        let record: toml::Table = record.parse().ok()?;
        let (package, _) = record.get("v1")?.as_table()?.iter().find(|(_, programs)| {
            programs.as_array().is_some_and(|names| names.contains(&program.into()))
        })?;
        let source = package.strip_prefix(&format!("{} {VERSION} (", env!("CARGO_PKG_NAME")))?;
        if source.ends_with("/crates.io-index)") {
            return Some(Self::Published);
        }
        Self::in_git(source.strip_prefix("git+")?.strip_suffix(')')?)
    }

    fn in_git(source: &str) -> Option<Self> {
        let (url, commit) = source.rsplit_once('#')?;
        let url = url.split_once('?').map_or(url, |(url, _branch)| url);
        Some(Self::Git { url: without_password(url), commit: commit.into() })
    }

    /// As fields of a dependency in `Cargo.toml`.
    pub(super) fn fields(&self) -> String {
        match self {
            Self::Git { url, commit } => format!("git = {}, rev = {}", quoted(url), quoted(commit)),
            Self::Published => format!("version = {}", quoted(VERSION)),
            Self::Folder(path) => format!("path = {}", quoted(path)),
        }
    }

    /// As arguments of `cargo install` on this machine.
    pub(in crate::cli) fn install_arguments(&self) -> Result<Vec<&str>, String> {
        let package = env!("CARGO_PKG_NAME");
        Ok(match self {
            Self::Git { url, commit } => vec![package, "--git", url, "--rev", commit],
            Self::Published => vec![package, "--version", VERSION],
            Self::Folder(path) if Path::new(path).join("Cargo.toml").is_file() => {
                vec!["--path", path]
            }
            Self::Folder(path) => Err(format!(
                "Gamma's source is no longer in `{path}`\n\
                 help: install `gamma` again, or keep the folder `web-players` of its release beside it"
            ))?,
        })
    }

    /// As options of `cargo install` in a shell, if another machine can reach it.
    pub(super) fn install_options(&self) -> Option<String> {
        match self {
            Self::Git { url, commit } if !url.starts_with("file:") => {
                Some(format!("--git '{}' --rev {commit}", url.replace('\'', "%27")))
            }
            Self::Published => Some(format!("--version {VERSION}")),
            _ => None,
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Git { url, commit } => write!(out, "commit {commit:.8} of {url}"),
            Self::Published => write!(out, "Gamma {VERSION}"),
            Self::Folder(path) if Path::new(path).join("Cargo.toml").is_file() => {
                write!(out, "the source that this program was built from, in `{path}`")
            }
            Self::Folder(path) => write!(
                out,
                "`{path}`, which is gone: in Cargo.toml, give the `path` or `git` of Gamma's source"
            ),
        }
    }
}

/// A new game's files get shared. Over HTTP even the user's name may be a token; SSH needs it.
fn without_password(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.into() };
    let authority = rest.split('/').next().unwrap_or_default();
    match authority.rfind('@').filter(|_| scheme.starts_with("http")) {
        Some(at) => format!("{scheme}://{}", &rest[at + 1..]),
        None => url.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn installed_from(source: &str) -> Option<Origin> {
        let record = format!(
            "[v1]\n\
             \"a-game {VERSION} (git+https://example.com/a#00)\" = ['a-game']\n\
             \"gamma-platformer {VERSION} ({source})\" = ['gamma']"
        );
        assert_eq!(Origin::in_record(&record, "a-game"), None);
        Origin::in_record(&record, "gamma")
    }

    #[test]
    fn a_repository_is_named_by_its_commit_and_with_no_password() {
        let origin = installed_from("git+https://me:secret@example.com/@it's?branch=b#1f").unwrap();
        assert_eq!(origin.fields(), r#"git = "https://example.com/@it's", rev = "1f""#);
        assert_eq!(
            origin.install_options().unwrap(),
            "--git 'https://example.com/@it%27s' --rev 1f"
        );
        let over_ssh = installed_from("git+ssh://git@example.com/gamma#1f").unwrap();
        assert_eq!(over_ssh.to_string(), "commit 1f of ssh://git@example.com/gamma");
    }

    #[test]
    fn only_this_machine_can_reach_a_folder() {
        assert_eq!(installed_from("git+file:///gamma#1f").unwrap().install_options(), None);
        assert_eq!(installed_from("path+file:///gamma"), None);
        assert!(Origin::Folder("/no/such/folder").to_string().contains("is gone"));
    }

    #[test]
    fn a_published_version_is_named_by_its_number() {
        let origin = installed_from("registry+https://example.com/crates.io-index").unwrap();
        assert_eq!(origin.fields(), format!("version = \"{VERSION}\""));
    }
}
