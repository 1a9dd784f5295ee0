//! The comparison's page in headless Chromium. Without Chromium, and outside CI, that part is
//! skipped.

use std::process::Command;

use crate::support::{Desk, is_installed, skip};

const NAME: &str = "</script><b>";

/// Runs inside the page, and leaves what it saw in the page's title.
const DRIVER: &str = r#"<script>
const [errors, pause] = [[], time => new Promise(resolve => setTimeout(resolve, time))];
addEventListener("error", event => errors.push(event.message));
addEventListener("securitypolicyviolation", event => errors.push(event.violatedDirective));
// Headless Chromium's virtual clock paints no frames.
window.requestAnimationFrame = callback => setTimeout(callback, 16);
addEventListener("load", async () => {
  while (!document.body.classList.contains("ready")) await pause(20);
  const slider = document.getElementById("frame");
  const colors = () => [...document.querySelectorAll(".stages canvas")].map(it => it.getContext("2d").getImageData(340, 180, 1, 1).data.join(" "));
  const scrub = frame => { slider.value = frame; slider.dispatchEvent(new Event("input")); return colors(); };
  const scrubbed = [scrub(50), scrub(25), scrub(0)];
  document.getElementById("play").click();
  await pause(1000);
  const played = slider.valueAsNumber > 20 && slider.valueAsNumber < 40;
  const shown = document.body.innerText.includes("x position of <" + "/script><b>") && !document.querySelector("b");
  document.title = JSON.stringify({ errors, scrubbed, played, shown });
});
</script>"#;

#[test]
fn the_page_plays_scrubs_and_keeps_names_as_text() {
    let project = format!(
        "@sprite \"{NAME}\"\n@costume box\n@rect width=10 height=10 fill=red\nforever\n  change x by 2\n@variant {NAME}\n@vary 2 = 4"
    );
    let desk = Desk::with(&[("a.sb-text", &project)]);
    desk.run("compare a.sb-text --frames 60 --html a.html")
        .succeeded();
    let page = desk.read("a.html");
    assert!(!page.contains(NAME) && !page.contains("http://") && !page.contains("<svg"));
    desk.write(
        "driven.html",
        page.replacen("</head>", &format!("{DRIVER}</head>"), 1),
    );
    if !is_installed("chromium") {
        return skip("`chromium` for its part in the browser");
    }
    let browsed = Command::new("chromium")
        .args([
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-background-networking",
            "--virtual-time-budget=20000",
            "--dump-dom",
        ])
        .args([
            format!("--user-data-dir={}", desk.path("profile").display()),
            format!("file://{}", desk.path("driven.html").display()),
        ])
        .output()
        .unwrap();
    let document = String::from_utf8(browsed.stdout).unwrap();
    let title = document
        .split_once("<title>")
        .and_then(|(_, rest)| rest.split_once("</title>"))
        .unwrap()
        .0;
    let (red, white) = ("255 0 0 255", "255 255 255 255");
    let expected = serde_json::json!({"errors": [], "scrubbed": [[red, white], [white, red], [white, white]], "played": true, "shown": true});
    assert_eq!(title, expected.to_string());
}
