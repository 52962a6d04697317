// Code generated from own/picker.js by go generate. DO NOT EDIT.
//imports
//exports
//additions
__sightline["picker"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
function handleOf(file){const granted=async()=>"granted";return{kind:"file",name:file.name,getFile:async()=>file,queryPermission:granted,requestPermission:granted}}var global=window;if(global.showOpenFilePicker){global.showOpenFilePicker=(options={})=>new Promise(resolve=>{const input=Object.assign(document.createElement("input"),{type:"file",multiple:Boolean(options.multiple)});input.onchange=()=>resolve([...input.files??[]].map(handleOf));waiting=input;waiting.click()})}var waiting;__exports={};
return __exports})();
