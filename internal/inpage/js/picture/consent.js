// Puts consent boxes out of the way for a picture. Nothing is accepted or refused.
import { boxOf, queryAll } from "../dom/dom.js";
import { impose, onEach } from "./sheets.js";

// Some makers' boxes are in a frame or a closed root, where their words cannot be read.
const MAKERS = [
  "#onetrust-consent-sdk",
  "#CybotCookiebotDialog",
  "#CybotCookiebotDialogBodyUnderlay",
  "#usercentrics-root",
  "#usercentrics-cmp-ui",
  "#didomi-host",
  "[id^=sp_message_container]",
  "#qc-cmp2-container",
  ".fc-consent-root",
  "#truste-consent-track",
  "#cmpbox",
  "#cmpbox2",
  "#cc-main",
  "#klaro",
  ".cc-window",
  ".cky-consent-container",
  ".osano-cm-window",
  "#iubenda-cs-banner",
  "#tarteaucitronRoot",
  "#cmplz-cookiebanner-container",
].join();
const CONSENT_WORDS =
  /cookie|consent|gdpr|dsgvo|rgpd|einwillig|ciasteczk|evästee|çerez|kakor|informasjonskaps|куки|クッキー|쿠키/i;
const ANSWER_WORDS =
  /accept|agree|allow|reject|decline|got it|understand|\bok\b|okay|dismiss|close|akzept|zustimm|ablehn|einverstanden|acept|aceit|accett|refus|rifiut|akkoord|zgadzam|godkänn|hyväksy|kabul|приня|同意|동의|×/i;
const CONTROLS = "button,a,[role=button],input[type=button],input[type=submit]";
const LONGEST_TEXT = 4000;

/** @param {Element} layer */
function asksConsent(layer) {
  const text = layer instanceof HTMLElement ? layer.innerText : "";
  // An app's whole shell may be fixed, and link to a cookie policy.
  const isShell = text.length > LONGEST_TEXT || layer.querySelector("main,nav") !== null;
  if (isShell || !CONSENT_WORDS.test(text)) return false;
  if (/cookie|consent|gdpr/i.test(`${layer.id} ${layer.getAttribute("class")}`)) return true;

  const labels = queryAll(CONTROLS, layer).map((control) => `${control.textContent} ${control.getAttribute("value")}`);
  return labels.length === 0 || labels.some((label) => ANSWER_WORDS.test(label));
}

/**
 * An empty layer that dims the whole window.
 * @param {Element} layer
 */
function isBackdrop(layer) {
  const { width, height } = boxOf(layer);
  const fillsWindow = width >= innerWidth * 0.95 && height >= innerHeight * 0.95;
  return fillsWindow && layer.childElementCount === 0 && Number(getComputedStyle(layer).zIndex) > 0;
}

/** @param {Element} element */
function isLayer(element) {
  return /fixed|sticky/.test(getComputedStyle(element).position) || element.matches(":modal");
}

/** Hides them until the sheet "consent" is lifted. */
export function hideConsent() {
  const layers = queryAll("*", document.body ?? document).filter(isLayer);
  const asking = layers.filter((layer) => layer.checkVisibility() && asksConsent(layer));
  const boxes = [...document.querySelectorAll(MAKERS), ...asking];
  const backdrops = boxes.length > 0 ? layers.filter(isBackdrop) : [];
  impose("consent", onEach([...boxes, ...backdrops], "display:none"));
}
