// Code generated from own/picker.js by go generate. DO NOT EDIT.
//imports
//exports
//additions
__sightline["picker"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var waitingInput;function handleOf(file){const granted=async()=>"granted";return{kind:"file",name:file.name,getFile:async()=>file,queryPermission:granted,requestPermission:granted}}function showOpenFilePicker(options={}){return new Promise((resolve,reject)=>{const input=document.createElement("input");input.type="file";input.multiple=Boolean(options.multiple);input.onchange=()=>resolve([...input.files??[]].map(handleOf));input.oncancel=()=>reject(new DOMException("The user aborted a request.","AbortError"));waitingInput=input;waitingInput.click()})}function announceShowPicker(prototype){if(!prototype.showPicker)return;prototype.showPicker=new Proxy(prototype.showPicker,{apply(original,field,args){const event=new Event("sightline:picker",{bubbles:true,cancelable:true,composed:true});if(field.dispatchEvent(event))Reflect.apply(original,field,args)}})}if("showOpenFilePicker"in window)Object.assign(window,{showOpenFilePicker});announceShowPicker(HTMLInputElement.prototype);announceShowPicker(HTMLSelectElement.prototype);__exports={};
return __exports})();
