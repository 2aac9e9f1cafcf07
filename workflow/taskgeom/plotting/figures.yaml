bids_geometry:
  module: group
  tables: [bids_geometry, bids_geometry_participants]
  title: "The geometry of each region"
  text: Each measure of the design, per region and participant, with its test against chance.

bids_behaviour:
  module: group
  tables: [bids_behaviour]
  title: "Geometry and the participants' scores"
  text: The correlation across participants of each measure with each score, per region.

bids_maps:
  module: maps
  tables: [bids_maps]
  title: "Maps of the geometry"
  text: The group's mean in each sphere or parcel, with the places where it is above chance.
