// Code generated from audit/rules/wrap.js by go generate. DO NOT EDIT.
//imports geometry rules scene
//exports
//additions
__sightline["wrap"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var bottom=__import("geometry","bottom");var isOutOfFlow=__import("geometry","isOutOfFlow");var addRule=__import("rules","addRule");var area=__import("scene","area");var WRAPS={name:"wraps",kind:"layout",severity:"warning",message:"{it} wraps alone onto a new row of {other}"};function loneWraps({blocks}){return blocks.flatMap(block=>{const items=block.children.filter(child=>area(child.box)>0&&!isOutOfFlow(child));const last=items[items.length-1];const isRow=/flex/.test(block.style.display)||items.every(({style})=>style.display.startsWith("inline-")||style.float!=="none");if(items.length<3||!isRow||last.element.localName!==items[0].element.localName||last.box.width>block.box.width*.6)return[];const[first]=items;const together=items.slice(1,-1).every(({box})=>box.y<bottom(first.box)-1&&box.x!==first.box.x);return together&&last.box.y>=bottom(first.box)-1?[{finding:WRAPS,block:last,other:block}]:[]})}addRule({order:50,sweepOnly:true,find:loneWraps});__exports={};
return __exports})();
