// Code generated from picture/still.js by go generate. DO NOT EDIT.
//imports dom sheets
//exports eraseText hold release restoreText
//additions
__sightline["still"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var EVERY=__import("dom","EVERY");var nextFrame=__import("dom","nextFrame");var lay=__import("sheets","lay");var lift=__import("sheets","lift");var everywhere=declaration=>`${EVERY}, ${EVERY}::before, ${EVERY}::after { ${declaration} !important }`;var holds=0;function hold(roots=[document]){holds++;for(const root of roots)lay("transitions",root,everywhere("transition: none"))}async function release(){if(holds===1)await nextFrame();holds=Math.max(holds-1,0);if(holds===0)lift("transitions")}function eraseText(roots){hold(roots);for(const root of roots)lay("text",root,everywhere("-webkit-text-fill-color: transparent"))}function restoreText(){lift("text");return release()}__exports={eraseText,hold,release,restoreText};
return __exports})();
