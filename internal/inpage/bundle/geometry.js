// Code generated from audit/geometry.js by go generate. DO NOT EDIT.
//imports
//exports bottom isMoved isOutOfFlow isPulled letters namesOf right
//additions
__sightline["geometry"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var right=box=>box.x+box.width;var bottom=box=>box.y+box.height;var letters=line=>({...line,y:line.y+line.height*.25,height:line.height*.55});var isMoved=({style,element})=>style.transform!=="none"||style.translate!=="none"||style.rotate!=="none"||element.getAnimations().length>0;var isOutOfFlow=({style})=>style.position==="absolute"||style.position==="fixed";var isPulled=({style})=>style.margin.includes("-")||style.position==="relative"&&/[1-9]/.test(style.inset);var namesOf=element=>["class","id","role","aria-label","aria-roledescription"].map(name=>element.getAttribute(name)??"").join(" ");__exports={bottom,isMoved,isOutOfFlow,isPulled,letters,namesOf,right};
return __exports})();
