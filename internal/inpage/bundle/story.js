// Code generated from own/story.js by go generate. DO NOT EDIT.
//imports
//exports isShown
//additions
__sightline["story"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var ENDED=["completed","afterEach","finished","errored","aborted"];function isShown(){const preview=window.__STORYBOOK_PREVIEW__;if(!preview)return document.readyState==="complete";const{type,phase}=preview.currentRender??{};return type==="docs"||ENDED.includes(phase)||document.body.matches(".sb-show-errordisplay,.sb-show-nopreview")}__exports={isShown};
return __exports})();
