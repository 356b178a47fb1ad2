SELECT * FROM {{ source('raw', 'products') }}
