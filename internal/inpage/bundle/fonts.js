// Code generated from picture/fonts.js by go generate. DO NOT EDIT.
//imports
//exports missing
//additions
__sightline["fonts"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
function missing(){const drawn=text=>{const context=new OffscreenCanvas(40,40).getContext("2d");context.font="30px sans-serif";context.fillText(text,2,32);return context.getImageData(0,0,40,40).data.join()};const samples={Latin:["a","k"],CJK:["中","語"],emoji:["🍕","🚀"]};return Object.entries(samples).flatMap(([name,[first,second]])=>drawn(first)===drawn(second)?[name]:[])}__exports={missing};
return __exports})();
