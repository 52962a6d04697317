// Code generated from own/story.js by go generate. DO NOT EDIT.
//imports
//exports state
//additions
__sightline["story"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var ENDED_PHASES=["completed","afterEach","finished","errored","aborted"];var FAILURE_EVENTS=["playFunctionThrewException","unhandledErrorsWhilePlaying","storyThrewException","storyErrored"];var global=window;function failure(){const channel=global.__STORYBOOK_ADDONS_CHANNEL__??global.__STORYBOOK_PREVIEW__?.channel;for(const event of FAILURE_EVENTS){const[error]=(channel?.last?.(event)??[]).flat();if(error)return String(error.message??error.title??event)}if(document.body?.matches(".sb-show-errordisplay")){return document.getElementById("error-message")?.textContent?.trim()||"Storybook shows an error"}if(document.body?.matches(".sb-show-nopreview"))return"Storybook has no such story";return global.__STORYBOOK_PREVIEW__?.currentRender?.phase==="errored"?"it threw an exception":""}function hasEnded(){const preview=global.__STORYBOOK_PREVIEW__;if(!preview)return document.readyState==="complete";const{type,phase}=preview.currentRender??{};return type==="docs"||ENDED_PHASES.includes(phase)}function state(){return{ended:hasEnded(),failure:failure()}}__exports={state};
return __exports})();
