SELECT @columns FROM @rows WHERE @condition
