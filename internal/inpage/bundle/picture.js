// Code generated from picture/picture.js by go generate. DO NOT EDIT.
//imports capture
//exports MAX_WAIT bounded prepare toWebP
//additions
__sightline["picture"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var metrics=__import("capture","metrics");var MAX_WAIT=1500;function bounded(promise){return Promise.race([promise.then(()=>true),new Promise(resolve=>setTimeout(resolve,MAX_WAIT,false))])}var gaveUpOnFonts=false;async function prepare(){const notes=[];if(document.fonts.status==="loading"){gaveUpOnFonts||=!await bounded(Promise.allSettled([...document.fonts].filter(font=>font.status==="loading").map(font=>font.loaded)));if(gaveUpOnFonts)notes.push("a web font had not loaded")}return{...metrics(),notes}}async function toWebP(png,quality){const bitmap=await createImageBitmap(new Blob([Uint8Array.from(atob(png),unit=>unit.charCodeAt(0))]));const canvas=Object.assign(document.createElement("canvas"),{width:bitmap.width,height:bitmap.height});canvas.getContext("2d")?.drawImage(bitmap,0,0);return canvas.toDataURL("image/webp",quality/100).split(",")[1]}__exports={MAX_WAIT,bounded,prepare,toWebP};
return __exports})();
