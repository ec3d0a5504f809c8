// Show the state of the saved work: a warning if one is due, and the earlier versions.
import { element } from "./dom.js";

export function showSavedWork(part, work, onRestore) {
  const notice = noticeAbout(work);
  if (part("notice").textContent !== notice) part("notice").textContent = notice;
  part("notice").hidden = !notice;
  const versions = work.earlierVersions();
  part("earlier").hidden = versions.length === 0;
  part("versions").replaceChildren(...versions.map((version) => row(version, onRestore)));
}

function noticeAbout(work) {
  if (work.isAtRisk) {
    return "This browser will not keep your work. Download it before you leave the page.";
  }
  if (!work.isOutdated) return "";
  return (
    "The starter has changed since you began, and this is still your work. Reset gives you " +
    "the new starter, and keeps your work under “Earlier versions”."
  );
}

function row(version, onRestore) {
  const when = new Date(version.time).toLocaleString();
  const lines = version.text.trimEnd().split("\n").length;
  const label = `${when}, ${lines} ${lines === 1 ? "line" : "lines"}`;
  const button = element(
    "button",
    { type: "button", "aria-label": `Restore the version of ${label}` },
    "Restore",
  );
  button.addEventListener("click", () => onRestore(version));
  return element("li", {}, button, label);
}
