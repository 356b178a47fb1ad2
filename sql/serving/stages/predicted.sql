-- _request, _askers, _history, _pairs → _judged, from the ratings as they are now.
.if rated
.read sql/serving/stages/profiles.sql
.read sql/serving/stages/estimates.sql
.end
.read sql/serving/stages/judged.sql
