// Code generated from audit/rules/stretched.js by go generate. DO NOT EDIT.
//imports rules
//exports
//additions
__sightline["stretched"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var addRule=__import("rules","addRule");var STRETCHED={name:"stretched",kind:"layout",severity:"error",message:"{it} is stretched out of its proportions"};var MAX_STRETCH=1.25;var SMALLEST=16;var THINNEST=6;function isStretched({element,style}){if(!(element instanceof HTMLImageElement)||style.objectFit!=="fill")return false;if(/\.svg|image\/svg/.test(element.currentSrc.slice(0,2e3)))return false;const{naturalWidth,naturalHeight}=element;const width=element.clientWidth-Number.parseFloat(style.paddingLeft)-Number.parseFloat(style.paddingRight);const height=element.clientHeight-Number.parseFloat(style.paddingTop)-Number.parseFloat(style.paddingBottom);if(Math.min(naturalWidth,naturalHeight)<SMALLEST)return false;if(Math.max(width,height)<SMALLEST||Math.min(width,height)<THINNEST)return false;const stretch=width/height/(naturalWidth/naturalHeight);return Math.max(stretch,1/stretch)>MAX_STRETCH}function stretchedPictures({blocks}){return blocks.filter(isStretched).map(block=>({finding:STRETCHED,block}))}addRule({order:60,find:stretchedPictures});__exports={};
return __exports})();
