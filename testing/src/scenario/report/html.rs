//! One page, with its pictures inside it and no script.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Outcome, Verdict, escape, tally};

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 76rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.1rem; margin: 2rem 0 .5rem; overflow-wrap: anywhere }
pre { padding: .75rem 1rem; background: #8882; border-radius: 6px; white-space: pre-wrap; overflow-wrap: anywhere }
.pictures { display: grid; grid-template-columns: repeat(auto-fit, minmax(20rem, 1fr)); gap: 1rem }
figure { margin: 0 }
figure:nth-last-child(3n + 1):first-child { grid-column: 1 / -1 }
img { max-width: 100%; background: repeating-conic-gradient(#8884 0 25%, #0000 0 50%) 0 0 / 16px 16px }
figcaption, td:last-child { opacity: .7 }
td { padding: .1rem 1rem .1rem 0; overflow-wrap: anywhere }
b { padding: .1em .5em; border-radius: 4px; color: white; background: #b3261e; font-size: .85rem }
b.passed { background: #1e7b45 }
b.undecided { background: #8a6100 }
b.blessed { background: #2b5fb4 }
</style>
"#;

/// A web page of the outcomes.
pub fn html(outcomes: &[Outcome]) -> String {
    let title = format!("Scenarios: {}", tally(outcomes));
    let failures: String = outcomes
        .iter()
        .enumerate()
        .filter(|(_, it)| it.verdict > Verdict::Blessed)
        .map(section)
        .collect();
    let rows: String = outcomes.iter().enumerate().map(row).collect();
    format!(
        "{HEAD}<title>{title}</title>\n<h1>{title}</h1>\n{failures}<h2>All scenarios</h2>\n<table>\n{rows}</table>\n"
    )
}

fn section((number, outcome): (usize, &Outcome)) -> String {
    let figures = outcome.figures.iter().map(|figure| {
        let (caption, data) = (figure.caption, BASE64_STANDARD.encode(&figure.png));
        format!("<figure><img alt=\"{caption}\" src=\"data:image/png;base64,{data}\"><figcaption>{caption}</figcaption></figure>\n")
    });
    format!(
        "<h2 id=\"s{number}\">{} {}</h2>\n<pre>{}</pre>\n<div class=\"pictures\">{}</div>\n",
        badge(outcome),
        escape(&outcome.name()),
        escape(&outcome.details),
        figures.collect::<String>()
    )
}

fn row((number, outcome): (usize, &Outcome)) -> String {
    let mut name = escape(&outcome.name());
    if outcome.verdict > Verdict::Blessed {
        name = format!("<a href=\"#s{number}\">{name}</a>");
    }
    format!("<tr><td>{}<td>{name}<td>{:.1} ms\n", badge(outcome), outcome.time.as_secs_f64() * 1e3)
}

fn badge(outcome: &Outcome) -> String {
    format!("<b class=\"{0}\">{0}</b>", outcome.verdict.word())
}
