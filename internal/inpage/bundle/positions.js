// Code generated from picture/positions.js by go generate. DO NOT EDIT.
//imports
//exports positionsOf putBack
//additions
__sightline["positions"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
function positionsOf(scrollers){return[...scrollers].map(scroller=>({scroller,left:scroller.scrollLeft,top:scroller.scrollTop}))}function putBack(positions){const moved=positions.filter(({scroller,left,top})=>scroller.scrollLeft!==left||scroller.scrollTop!==top);for(const{scroller,left,top}of moved)scroller.scrollTo({left,top,behavior:"instant"});return moved.length>0}__exports={positionsOf,putBack};
return __exports})();
