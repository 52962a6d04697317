// Puts consent boxes out of the way for a picture. Nothing is accepted or refused.
import { boxOf, queryAll } from "../dom/dom.js";
import { impose } from "./sheets.js";

// Some makers' boxes are in a frame or a closed root, where their words cannot be read.
const MAKERS = `#onetrust-consent-sdk, #CybotCookiebotDialog, #CybotCookiebotDialogBodyUnderlay, #usercentrics-root, #usercentrics-cmp-ui,
  #didomi-host, [id^=sp_message_container], #qc-cmp2-container, .fc-consent-root, #truste-consent-track, #cmpbox, #cmpbox2, #cc-main, #klaro,
  .cc-window, .cky-consent-container, .osano-cm-window, #iubenda-cs-banner, #tarteaucitronRoot, #cmplz-cookiebanner-container`;
const WORDS =
  /cookie|consent|gdpr|dsgvo|rgpd|einwillig|ciasteczk|evästee|çerez|kakor|informasjonskaps|куки|クッキー|쿠키/i;
const ANSWERS =
  /accept|agree|allow|reject|decline|got it|understand|\bok\b|okay|dismiss|close|akzept|zustimm|ablehn|einverstanden|acept|aceit|accett|refus|rifiut|akkoord|zgadzam|godkänn|hyväksy|kabul|приня|同意|동의|×/i;

/** @param {Element} layer */
function asksConsent(layer) {
  const text = layer instanceof HTMLElement ? layer.innerText : "";
  const answers = queryAll("button,a,[role=button],input[type=button],input[type=submit]", layer);
  const named = /cookie|consent|gdpr/i.test(`${layer.id} ${layer.getAttribute("class")}`);
  // An app's whole shell may be fixed, and link to a cookie policy.
  if (text.length > 4000 || layer.querySelector("main,nav") || !WORDS.test(text)) return false;
  return (
    named ||
    answers.length === 0 ||
    answers.some((answer) => ANSWERS.test(`${answer.textContent} ${answer.getAttribute("value")}`))
  );
}

/** An empty layer that dims the whole window. @param {Element} layer */
function isBackdrop(layer) {
  const { width, height } = boxOf(layer);
  return (
    width >= innerWidth * 0.95 &&
    height >= innerHeight * 0.95 &&
    layer.childElementCount === 0 &&
    Number(getComputedStyle(layer).zIndex) > 0
  );
}

/** Hides them until the sheet "consent" is lifted, and returns how many there are. */
export function hide() {
  const layers = queryAll("*", document.body ?? document).filter(
    (layer) => /fixed|sticky/.test(getComputedStyle(layer).position) || layer.matches(":modal"),
  );
  const boxes = [
    ...document.querySelectorAll(MAKERS),
    ...layers.filter((layer) => layer.checkVisibility() && asksConsent(layer)),
  ];
  const backdrops = boxes.length > 0 ? layers.filter(isBackdrop) : [];
  impose(
    "consent",
    [...boxes, ...backdrops].map((box) => [box, "display:none"]),
  );
  return boxes.length;
}
