// Code generated from compare/computed.js by go generate. DO NOT EDIT.
//imports stretching
//exports PROPERTIES hash kindOf stylesOf withoutOrigin
//additions
__sightline["computed"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var isStretched=__import("stretching","isStretched");function sides(pattern){return["top","right","bottom","left"].map(side=>pattern.replace("*",side))}function words(text){return text.trim().split(/\s+/)}var LAID_OUT=[...words("width height min-width min-height transform translate grid-template-columns grid-template-rows"),...["*","margin-*","padding-*"].flatMap(sides)];var PLAIN=[...words(`
    display position float z-index opacity visibility overflow-x overflow-y box-sizing max-width max-height aspect-ratio
    color background-color background-image background-size background-position box-shadow text-shadow filter clip-path
    outline-style outline-color font-family font-size font-weight font-style line-height letter-spacing text-align
    text-transform text-decoration-line text-overflow white-space vertical-align list-style-type flex-direction
    flex-wrap flex-grow flex-shrink flex-basis order justify-content align-items align-self row-gap column-gap
    grid-column-start grid-column-end object-fit rotate scale fill stroke
    border-top-left-radius border-top-right-radius border-bottom-right-radius border-bottom-left-radius`),...["border-*-width","border-*-color","border-*-style"].flatMap(sides)];var PROPERTIES=[...LAID_OUT,...PLAIN];var CONTENT_ATTRIBUTE=/^(href|src|srcset|alt|title|value|for|name|aria-(label.*|describedby|controls)|data-sightline-try)$/;var LONGEST_VALUE=400;function withoutOrigin(text){return text.replaceAll(location.origin,"")}function hash(text){let sum=0;for(let i=0;i<text.length;i++)sum=Math.imul(sum,31)+text.charCodeAt(i)|0;return(sum>>>0).toString(36)}function kindOf(element){const previousClass=element.previousElementSibling?.className??"(first)";let kind=`${element.localName} ${previousClass}|${element.nextElementSibling?"":"last"}`;for(const name of element.getAttributeNames()){kind+=CONTENT_ATTRIBUTE.test(name)?` ${name}`:` ${name}=${element.getAttribute(name)}`}return kind}function shortened(value){if(value.length<=LONGEST_VALUE)return value;return value.slice(0,LONGEST_VALUE/2)+hash(withoutOrigin(value))}function stylesOf(element){const specified=element.computedStyleMap();const style=getComputedStyle(element);const values=[...LAID_OUT.map(name=>String(specified.get(name))),...PLAIN.map(name=>style.getPropertyValue(name))];if(isStretched(element))values[PROPERTIES.indexOf("min-height")]="auto";return withoutOrigin(values.map(shortened).join("\n"))}__exports={PROPERTIES,hash,kindOf,stylesOf,withoutOrigin};
return __exports})();
