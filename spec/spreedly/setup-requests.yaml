# The request bodies of openapi.yaml for certificates, environments and merchants.

NewCertificate:
  type: object
  required: [certificate]
  properties:
    certificate:
      type: object
      required: [pem]
      properties:
        pem: &pem {type: string, description: The signed certificate.}
        private_key: {type: string, description: "In PEM form, with no passphrase."}
        level: {type: string, enum: [environment, organization], description: Who can use it.}
SigningRequest:
  type: object
  required: [certificate]
  properties:
    certificate:
      type: object
      required: [algorithm, cn]
      properties:
        algorithm: {type: string, enum: [ec-prime256v1, rsa-2048]}
        cn: {type: string, description: Common name.}
        o: {type: string, description: Organization.}
        ou: {type: string, description: Organizational unit.}
        c: {type: string, description: Country code.}
        st: {type: string, description: State or province.}
        l: {type: string, description: City.}
        email_address: &text {type: string}
CertificateChange:
  type: object
  required: [certificate]
  properties:
    certificate: {type: object, properties: {pem: *pem}}

NewEnvironment:
  type: object
  required: [environment]
  properties:
    environment: {allOf: [$ref: "#/EnvironmentFields"], required: [name]}
EnvironmentChange:
  type: object
  required: [environment]
  properties:
    environment:
      allOf: [$ref: "#/EnvironmentFields"]
      properties:
        smart_routing_enabled: &flag {type: boolean}
        default_gateway_token: {type: string, description: Where smart routing sends what no rule matches.}
EnvironmentFields:
  type: object
  properties:
    name: {type: string, maxLength: 100}
    callback_url: {type: string, description: Where Account Updater posts its results.}
    allow_direct_api_payment_method_creation: *flag
    au_enabled: {type: boolean, description: Account Updater.}
    payment_method_management_enabled: {type: boolean, description: Advanced Vault.}
    iframe_enhanced_security_enabled: *flag

NewMerchantProfile:
  type: object
  required: [merchant_profile]
  properties:
    merchant_profile:
      type: object
      description: Needs at least one card network.
      properties:
        description: *text
        sub_merchant_key: *text
        visa: &acquirer {$ref: "#/Acquirer"}
        mastercard: *acquirer
        amex: *acquirer
        discover: *acquirer
        diners: *acquirer
        jcb: *acquirer
        dankort: *acquirer
        union_pay: *acquirer
        cartes_bancaires: *acquirer
MerchantProfileChange:
  type: object
  required: [merchant_profile]
  properties:
    merchant_profile: {type: object, properties: {description: *text}}
Acquirer:
  type: object
  required: [acquirer_merchant_id, mcc, merchant_name, country_code]
  properties:
    acquirer_merchant_id: *text
    mcc: &mcc {type: string, description: The four-digit merchant category code.}
    merchant_name: *text
    country_code: {type: string, description: "ISO 3166-1 numeric, such as 840."}

NewSubMerchant:
  type: object
  required: [sub_merchant]
  properties:
    sub_merchant:
      allOf: [$ref: "#/SubMerchantFields"]
      required: [name, environment_key]
      properties: {environment_key: *text}
SubMerchantChange:
  type: object
  required: [sub_merchant]
  properties:
    sub_merchant: {$ref: "#/SubMerchantFields"}
SubMerchantFields:
  type: object
  properties:
    name: *text
    merchant_url: *text
    merchant_email: *text
    ein: {type: string, description: US employer identification number.}
    merchant_defined_uid: {type: string, description: The platform's own id for this seller.}
    merchant_data:
      type: array
      description: One entry for each card network.
      items:
        type: object
        required: [acquirer_merchant_id]
        properties:
          acquirer_merchant_id: *text
          card_network: *text
          acquirer_bin: *text
          business_id: *text
          mcc: *mcc
    address: {$ref: "requests.yaml#/Address"}
    metadata: {$ref: "requests.yaml#/Metadata"}
