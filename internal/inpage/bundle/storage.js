// Code generated from dom/storage.js by go generate. DO NOT EDIT.
//imports
//exports change read write
//additions
__sightline["storage"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
function read(area){const storage=window[area];return Array.from({length:storage.length},(_,i)=>storage.key(i)??"").sort().map(name=>({name,value:storage.getItem(name)}))}function write(area,items){for(const{name,value}of items)window[area].setItem(name,value)}function changeArea(area,reset,changes){if(reset)area.clear();for(const[name,value]of Object.entries(changes??{})){if(value===null)area.removeItem(name);else area.setItem(name,value)}}function change({reset,local,session}){changeArea(localStorage,reset,local);changeArea(sessionStorage,reset,session)}__exports={change,read,write};
return __exports})();
