// Code generated from own/socketmessages.js by go generate. DO NOT EDIT.
//imports
//exports isHarmlessMessage
//additions
__sightline["socketmessages"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var DEV_PROTOCOL=/^vite-/;var DEV_PATH=/\/(_next\/webpack-hmr|__webpack_hmr|rsbuild-hmr|ng-cli-ws|sockjs-node|livereload|browser-sync)\b/;var SOCKET_IO_HOUSEKEEPING=/^(2|3|2probe|5|40.*)$/s;var GRAPHQL_PROTOCOL=/^graphql-(transport-)?ws$/;var GRAPHQL_HOUSEKEEPING=["connection_init","connection_terminate","ping","pong","complete","stop"];function isGraphQLRead(text){let message;try{message=JSON.parse(text)}catch{return false}if(GRAPHQL_HOUSEKEEPING.includes(message?.type))return true;const query=message?.payload?.query;return typeof query==="string"&&!/\bmutation\b/.test(query)}function isHarmlessMessage({url,protocol},data){const[address]=url.split("?");if(DEV_PROTOCOL.test(protocol)||DEV_PATH.test(address))return true;if(typeof data!=="string")return false;if(GRAPHQL_PROTOCOL.test(protocol))return isGraphQLRead(data);if(/^p[io]ng$/i.test(data))return true;return url.includes("EIO=")&&SOCKET_IO_HOUSEKEEPING.test(data)}__exports={isHarmlessMessage};
return __exports})();
