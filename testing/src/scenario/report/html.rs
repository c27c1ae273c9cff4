//! One page, with its pictures inside it and no script.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Outcome, Verdict, escape, tally};

const HEAD: &str = include_str!("head.html");

/// A web page of the outcomes.
pub fn html(outcomes: &[Outcome]) -> String {
    let title = format!("Scenarios: {}", tally(outcomes));
    let failed = outcomes.iter().enumerate().filter(|(_, it)| it.verdict > Verdict::Blessed);
    let failures: String = failed.map(section).collect();
    let rows: String = outcomes.iter().enumerate().map(row).collect();
    let table = format!("<h2>All scenarios</h2>\n<table>\n{rows}</table>\n");
    format!("{HEAD}<title>{title}</title>\n<h1>{title}</h1>\n{failures}{table}")
}

fn section((number, outcome): (usize, &Outcome)) -> String {
    let figures = outcome.figures.iter().map(|figure| {
        let (caption, data) = (figure.caption, BASE64_STANDARD.encode(&figure.png));
        format!("<figure><img alt=\"{caption}\" src=\"data:image/png;base64,{data}\"><figcaption>{caption}</figcaption></figure>\n")
    });
    let heading =
        format!("<h2 id=\"s{number}\">{} {}</h2>", badge(outcome), escape(&outcome.name()));
    let (details, figures) = (escape(&outcome.details), String::from_iter(figures));
    format!("{heading}\n<pre>{details}</pre>\n<div class=\"pictures\">{figures}</div>\n")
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
