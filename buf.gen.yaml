version: v2
plugins:
  - local: protoc-gen-ts_proto
    out: libs/contracts/generated/node
    strategy: all
    opt:
      - outputServices=generic-definitions
      - importSuffix=.js
      - esModuleInterop=true
      - env=node
      - useDate=true
      - stringEnums=true
      - removeEnumPrefix=true
      - unrecognizedEnum=false
      - useExactTypes=false
      - exportCommonSymbols=false
      - outputJsonMethods=false
  - local: protoc-gen-es
    out: libs/contracts/generated/browser
    opt:
      - target=ts
