//! Reports for others to open: self-contained pages, from templates.
//!
//! Invariant: a project's text reaches a page only through a template's escaping or as JSON, and
//! its art only as pixels.

use base64::Engine;
use minijinja::Environment;

use super::picture;
use super::picture::Pixmap;

/// A template is escaped by the ending of its name.
const TEMPLATES: [(&str, &str); 6] = [
    ("page.html", include_str!("../../templates/page.html")),
    ("style.css", include_str!("../../templates/style.css")),
    (
        "comparison.html",
        include_str!("../../templates/comparison.html"),
    ),
    (
        "comparison.js",
        include_str!("../../templates/comparison.js"),
    ),
    ("diff.html", include_str!("../../templates/diff.html")),
    ("change.html", include_str!("../../templates/change.html")),
];

pub fn render(name: &str, context: &serde_json::Value) -> String {
    render_among(&TEMPLATES, name, context)
}

/// As [`render`], for other templates than those of reports, each with its name.
pub fn render_among(templates: &[(&str, &str)], name: &str, context: &serde_json::Value) -> String {
    let mut environment = Environment::new();
    let added = templates
        .iter()
        .try_for_each(|&(name, template)| environment.add_template(name, template));
    let context = minijinja::Value::from(minijinja::value::Serde(context));
    added
        .and_then(|()| environment.get_template(name)?.render(context))
        .expect("the built-in templates are tested")
}

pub fn data_url(kind: &str, bytes: &[u8]) -> String {
    format!(
        "data:image/{kind};base64,{}",
        base64::engine::general_purpose::STANDARD.encode(bytes)
    )
}

pub fn png_url(pixmap: &Pixmap) -> String {
    data_url("png", &picture::png(pixmap))
}
